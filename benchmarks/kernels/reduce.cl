// Tree reduction: one sum per work-group.
#define GROUP 1024

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce(__global const float *in, __global float *sums, int n)
{
    __local float partial[GROUP];
    int lid = get_local_id(0);
    int gid = get_global_id(0);

    partial[lid] = gid < n ? in[gid] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (lid < s)
            partial[lid] += partial[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        sums[get_group_id(0)] = partial[0];
}
