// Five-point diffusion step with a one-cell halo and clamped edges.
#define TILE 32

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void stencil(__global const float *in, __global float *out, int width, int height, float rate)
{
    __local float tile[TILE + 2][TILE + 2];
    int lx = get_local_id(0) + 1;
    int ly = get_local_id(1) + 1;
    int x = get_global_id(0);
    int y = get_global_id(1);

    float centre = in[y * width + x];
    tile[ly][lx] = centre;
    if (lx == 1)
        tile[ly][0] = in[y * width + max(x - 1, 0)];
    if (lx == TILE)
        tile[ly][TILE + 1] = in[y * width + min(x + 1, width - 1)];
    if (ly == 1)
        tile[0][lx] = in[max(y - 1, 0) * width + x];
    if (ly == TILE)
        tile[TILE + 1][lx] = in[min(y + 1, height - 1) * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    float around = tile[ly][lx - 1] + tile[ly][lx + 1] + tile[ly - 1][lx] + tile[ly + 1][lx];
    out[y * width + x] = centre + rate * (around - 4.0f * centre);
}
