// 8 x 8 neighbouring outputs a thread in tiles of 128 x 128, with single floats and one buffer.
// settings: PART=gemm_register N=2048
// settings: PART=gemm_register N=4096
#include "kernel.h"

constexpr int SIDE = 128, STEP = 8, R = 8, THREADS = 256;

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float s_a[SIDE * STEP], s_b[STEP * SIDE];
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    int my_row = threadIdx.x / (SIDE / R) * R, my_col = threadIdx.x % (SIDE / R) * R;
    float r_c[R][R] = {}, r_a[R], r_b[R];

    for (int start = 0; start < k; start += STEP) {
        for (int e = threadIdx.x; e < SIDE * STEP; e += THREADS) {
            int row = top + e / STEP, p = start + e % STEP;
            s_a[e] = row < m && p < k ? a[row * k + p] : 0;
        }
        for (int e = threadIdx.x; e < STEP * SIDE; e += THREADS) {
            int p = start + e / SIDE, col = left + e % SIDE;
            s_b[e] = p < k && col < n ? b[p * n + col] : 0;
        }
        __syncthreads();
        for (int p = 0; p < STEP; p++) {
            for (int i = 0; i < R; i++)
                r_a[i] = s_a[(my_row + i) * STEP + p];
            for (int j = 0; j < R; j++)
                r_b[j] = s_b[p * SIDE + my_col + j];
            for (int i = 0; i < R; i++)
                for (int j = 0; j < R; j++)
                    r_c[i][j] += r_a[i] * r_b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < R; i++)
        for (int j = 0; j < R; j++)
            if (top + my_row + i < m && left + my_col + j < n)
                c[(top + my_row + i) * n + left + my_col + j] = r_c[i][j];
}

void gemm_register(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<dim3(tile_count(n, SIDE), tile_count(m, SIDE)), THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
