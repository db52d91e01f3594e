// A flat grid in blocks of 128, whose threads are numbered down the columns of c.
// settings: PART=gemm_naive N=1024
// settings: PART=gemm_naive N=2048
#include "kernel.h"

constexpr int THREADS = 128;

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    size_t id = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (id >= (size_t)m * n)
        return;
    int row = id % m, col = id / m;
    float sum = 0;
    for (int p = 0; p < k; p++)
        sum += a[row * k + p] * b[p * n + col];
    c[row * n + col] = sum;
}

void gemm_naive(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<tile_count(m * n, THREADS), THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
