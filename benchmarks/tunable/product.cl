// c = a * b for square matrices, through local tiles. Each work-item has tile_x by tile_y sums.
#define SIDE 512
#define WIDTH (block_size_x * tile_x)
#define HEIGHT (block_size_y * tile_y)

__kernel void product(__global float *c, __global const float *a, __global const float *b)
{
    __local float ta[HEIGHT][depth];
    __local float tb[depth][WIDTH];
    int lx = get_local_id(0);
    int ly = get_local_id(1);
    int left = get_group_id(0) * WIDTH;
    int top = get_group_id(1) * HEIGHT;

    float sum[tile_y][tile_x];
    for (int i = 0; i < tile_y; i++)
        for (int j = 0; j < tile_x; j++)
            sum[i][j] = 0.0f;
    for (int start = 0; start < SIDE; start += depth) {
        for (int y = ly; y < HEIGHT; y += block_size_y)
            for (int k = lx; k < depth; k += block_size_x)
                ta[y][k] = a[(top + y) * SIDE + start + k];
        for (int k = ly; k < depth; k += block_size_y)
            for (int x = lx; x < WIDTH; x += block_size_x)
                tb[k][x] = b[(start + k) * SIDE + left + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < depth; k++)
            for (int i = 0; i < tile_y; i++)
                for (int j = 0; j < tile_x; j++)
                    sum[i][j] += ta[ly + i * block_size_y][k] * tb[k][lx + j * block_size_x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < tile_y; i++)
        for (int j = 0; j < tile_x; j++)
            c[(top + ly + i * block_size_y) * SIDE + left + lx + j * block_size_x] = sum[i][j];
}
