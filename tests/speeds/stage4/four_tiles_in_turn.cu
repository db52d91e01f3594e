// A block of 16 x 16 keeps one tile of a, and multiplies it by four tiles of b in turn.
// settings: PART=gemm_four N=1024
// settings: PART=gemm_four N=2048
#include "kernel.h"

constexpr int TILE = 16, TURNS = 4;

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float s_a[TILE][TILE], s_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, first_col = blockIdx.x * TILE * TURNS + x;
    float sums[TURNS] = {};
    for (int start = 0; start < k; start += TILE) {
        s_a[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            int col = first_col + turn * TILE;
            s_b[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : 0;
            __syncthreads();
#pragma unroll
            for (int p = 0; p < TILE; p++)
                sums[turn] += s_a[y][p] * s_b[p][x];
            __syncthreads();
        }
    }
#pragma unroll
    for (int turn = 0; turn < TURNS; turn++)
        if (row < m && first_col + turn * TILE < n)
            c[row * n + first_col + turn * TILE] = sums[turn];
}

void gemm_four(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid(tile_count(n, TILE * TURNS), tile_count(m, TILE));
    multiply<<<grid, dim3(TILE, TILE)>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
