// A 9x9 filter. The input has a border, and each work-item computes tile_x by tile_y pixels.
#define SIDE 1024
#define FILTER 9
#define INPUT_SIDE (SIDE + FILTER - 1)
#define WIDTH (block_size_x * tile_x)
#define HEIGHT (block_size_y * tile_y)

__kernel void convolution(__global float *output, __global const float *input,
                          __constant float *filter)
{
    int lx = get_local_id(0);
    int ly = get_local_id(1);
    int left = get_group_id(0) * WIDTH;
    int top = get_group_id(1) * HEIGHT;

#if use_local
    __local float patch[HEIGHT + FILTER - 1][WIDTH + FILTER - 1];
    for (int y = ly; y < HEIGHT + FILTER - 1; y += block_size_y)
        for (int x = lx; x < WIDTH + FILTER - 1; x += block_size_x)
            patch[y][x] = input[(top + y) * INPUT_SIDE + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
#define PIXEL(y, x) patch[y][x]
#else
#define PIXEL(y, x) input[(top + (y)) * INPUT_SIDE + left + (x)]
#endif

    float sum[tile_y][tile_x];
    for (int i = 0; i < tile_y; i++)
        for (int j = 0; j < tile_x; j++)
            sum[i][j] = 0.0f;
    for (int fy = 0; fy < FILTER; fy++)
        for (int fx = 0; fx < FILTER; fx++)
            for (int i = 0; i < tile_y; i++)
                for (int j = 0; j < tile_x; j++)
                    sum[i][j] += PIXEL(ly + i * block_size_y + fy, lx + j * block_size_x + fx) *
                                 filter[fy * FILTER + fx];
    for (int i = 0; i < tile_y; i++)
        for (int j = 0; j < tile_x; j++)
            output[(top + ly + i * block_size_y) * SIDE + left + lx + j * block_size_x] = sum[i][j];
}
