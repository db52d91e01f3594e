// 4 x 4 spread outputs a thread in blocks of 32 x 16. Tiles of c are 64 x 128, with a step of 32.
// settings: PART=gemm_register N=1024
// settings: PART=gemm_register N=4096
#include "kernel.h"

constexpr int R = 4, ROWS = 16 * R, COLS = 32 * R, STEP = 32;

__global__ void __launch_bounds__(512)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float s_a[ROWS][STEP], s_b[STEP][COLS];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * ROWS + y, col = blockIdx.x * COLS + x;
    float r_c[R][R] = {};

    for (int start = 0; start < k; start += STEP) {
        for (int i = 0; i < R; i++) {
            bool inside = row + 16 * i < m && start + x < k;
            s_a[y + 16 * i][x] = inside ? a[(row + 16 * i) * k + start + x] : 0;
        }
        for (int p = y; p < STEP; p += 16)
            for (int j = 0; j < R; j++) {
                bool inside = start + p < k && col + 32 * j < n;
                s_b[p][x + 32 * j] = inside ? b[(start + p) * n + col + 32 * j] : 0;
            }
        __syncthreads();
#pragma unroll 4
        for (int p = 0; p < STEP; p++)
            for (int i = 0; i < R; i++)
                for (int j = 0; j < R; j++)
                    r_c[i][j] += s_a[y + 16 * i][p] * s_b[p][x + 32 * j];
        __syncthreads();
    }
    for (int i = 0; i < R; i++)
        for (int j = 0; j < R; j++)
            if (row + 16 * i < m && col + 32 * j < n)
                c[(row + 16 * i) * n + col + 32 * j] = r_c[i][j];
}

void gemm_register(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<dim3(tile_count(n, COLS), tile_count(m, ROWS)), dim3(32, 16)>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
