// All-pairs gravitational acceleration, one tile of bodies at a time.
#define GROUP 512

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void nbody(__global const float4 *bodies, __global float4 *accel, int n, float softening)
{
    __local float4 tile[GROUP];
    int lid = get_local_id(0);
    int gid = get_global_id(0);

    float4 self = bodies[gid];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int base = 0; base < n; base += GROUP) {
        tile[lid] = bodies[base + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < GROUP; j++) {
            float4 other = tile[j];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
            float pull = other.w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accel[gid] = (float4)(ax, ay, az, 0.0f);
}
