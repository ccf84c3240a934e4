// Hillis-Steele exclusive prefix sum within each work-group.
#define GROUP 1024

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan(__global const uint *in, __global uint *out, __global uint *totals)
{
    __local uint sum[GROUP];
    int lid = get_local_id(0);
    int gid = get_global_id(0);

    uint own = in[gid];
    sum[lid] = own;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int offset = 1; offset < GROUP; offset <<= 1) {
        uint left = lid >= offset ? sum[lid - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum[lid] += left;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[gid] = sum[lid] - own;
    if (lid == GROUP - 1)
        totals[get_group_id(0)] = sum[lid];
}
