// Tiles of 16 x 16 in which threadIdx.x still chooses the row, as it did in gemm_naive.
// settings: PART=gemm_tiled N=1024
// settings: PART=gemm_tiled N=2048
#include "kernel.h"

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float s_a[TILE][TILE];
    __shared__ float s_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.x * TILE + x, col = blockIdx.y * TILE + y;
    float sum = 0;
    for (int step = 0; step < tile_count(k, TILE); step++) {
        s_a[x][y] = 0;
        s_b[x][y] = 0;
        if (row < m && step * TILE + y < k)
            s_a[x][y] = a[row * k + step * TILE + y];
        if (col < n && step * TILE + x < k)
            s_b[x][y] = b[(step * TILE + x) * n + col];
        __syncthreads();
        for (int p = 0; p < TILE; p++)
            sum += s_a[x][p] * s_b[p][y];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

void gemm_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<dim3(tile_count(m, TILE), tile_count(n, TILE)), dim3(TILE, TILE)>>>(a, b, c, m, n,
                                                                                   k);
    CUDA_CHECK(cudaGetLastError());
}
