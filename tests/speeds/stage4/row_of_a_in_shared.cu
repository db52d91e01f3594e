// A block takes 256 outputs of one row. It shares pieces of a's row, and reads b from global
// memory.
// settings: PART=gemm_coalesced N=1024
// settings: PART=gemm_coalesced N=2048
#include "kernel.h"

constexpr int THREADS = 256;

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float s_row[THREADS];
    int row = blockIdx.y, col = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;
    for (int start = 0; start < k; start += THREADS) {
        int length = min(THREADS, k - start);
        if (threadIdx.x < length)
            s_row[threadIdx.x] = a[row * k + start + threadIdx.x];
        __syncthreads();
        if (col < n)
            for (int p = 0; p < length; p++)
                sum += s_row[p] * b[(start + p) * n + col];
        __syncthreads();
    }
    if (col < n)
        c[row * n + col] = sum;
}

void gemm_coalesced(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<dim3(tile_count(n, THREADS), m), THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
