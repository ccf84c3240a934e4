// Byte histogram: local atomics, then one global merge per work-group.
#define GROUP 512
#define BINS 256

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(__global const uchar *data, __global uint *bins, int n)
{
    __local uint counts[BINS];
    int lid = get_local_id(0);

    if (lid < BINS)
        counts[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < BINS)
        atomic_add(&bins[lid], counts[lid]);
}
