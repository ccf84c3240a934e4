// The sum of each row. A row of work-items loads vectors, and adds up its parts in a tree.
#define COLUMNS 2048
#define VECTORS (COLUMNS / vector / block_size_x)

static uint load(__global const uint *row, int index)
{
#if vector == 1
    return row[index];
#elif vector == 2
    uint2 two = vload2(index, row);
    return two.x + two.y;
#else
#if vector == 4
    uint4 four = vload4(index, row);
#else
    uint8 eight = vload8(index, row);
    uint4 four = eight.lo + eight.hi;
#endif
    return four.x + four.y + four.z + four.w;
#endif
}

__kernel void row_sums(__global uint *sums, __global const uint *matrix)
{
    __local uint parts[block_size_y][block_size_x];
    int lx = get_local_id(0);
    int ly = get_local_id(1);
    __global const uint *row = matrix + get_global_id(1) * COLUMNS;

    uint sum = 0;
    for (int i = 0; i < VECTORS; i++)
        sum += load(row, contiguous ? lx * VECTORS + i : i * block_size_x + lx);
    parts[ly][lx] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = block_size_x / 2; step > 0; step /= 2) {
        if (lx < step)
            parts[ly][lx] += parts[ly][lx + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lx == 0)
        sums[get_global_id(1)] = parts[ly][0];
}
