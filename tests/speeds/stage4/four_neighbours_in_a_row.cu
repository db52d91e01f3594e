// Tiles of 32 x 32 in blocks of 8 x 32. A thread loads and computes four neighbours in one row.
// settings: PART=gemm_four N=2048
// settings: PART=gemm_four N=4096
#include "kernel.h"

constexpr int TILE = 32, PER_THREAD = 4;

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float s_a[TILE][TILE + 1], s_b[TILE][TILE];
    int x = threadIdx.x * PER_THREAD, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sums[PER_THREAD] = {0};
    for (int start = 0; start < k; start += TILE) {
        for (int j = 0; j < PER_THREAD; j++) {
            s_a[y][x + j] = row < m && start + x + j < k ? a[row * k + start + x + j] : 0;
            s_b[y][x + j] = start + y < k && col + j < n ? b[(start + y) * n + col + j] : 0;
        }
        __syncthreads();
        for (int p = 0; p < TILE; p++) {
            float from_a = s_a[y][p];
            for (int j = 0; j < PER_THREAD; j++)
                sums[j] += from_a * s_b[p][x + j];
        }
        __syncthreads();
    }
    for (int j = 0; j < PER_THREAD; j++)
        if (row < m && col + j < n)
            c[row * n + col + j] = sums[j];
}

void gemm_four(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid(tile_count(n, TILE), tile_count(m, TILE)), block(TILE / PER_THREAD, TILE);
    multiply<<<grid, block>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
