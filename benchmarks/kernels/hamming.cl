// Nearest codeword by Hamming distance, with a hand-written bit count.
#define GROUP 512

uint weight(ulong v)
{
    v = v - ((v >> 1) & 0x5555555555555555UL);
    v = (v & 0x3333333333333333UL) + ((v >> 2) & 0x3333333333333333UL);
    v = (v + (v >> 4)) & 0x0f0f0f0f0f0f0f0fUL;
    v += v >> 8;
    v += v >> 16;
    v += v >> 32;
    return v & 0x7f;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void hamming(__global const ulong *words, __global const ulong *code, __global uint *nearest,
             __global uint *distances, int n)
{
    __local ulong tile[GROUP];
    int lid = get_local_id(0);
    int gid = get_global_id(0);

    ulong word = words[gid];
    uint best = 65, where = 0;
    for (int base = 0; base < n; base += GROUP) {
        tile[lid] = code[base + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < GROUP; j++) {
            uint d = weight(word ^ tile[j]);
            if (d < best) {
                best = d;
                where = base + j;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    nearest[gid] = where;
    distances[gid] = best;
}
