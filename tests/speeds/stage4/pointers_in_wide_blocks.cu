// Coalesced, in blocks of 64 x 8. Two pointers walk along the row and down the column.
// settings: PART=gemm_coalesced N=1024
// settings: PART=gemm_coalesced N=4096
#include "kernel.h"

__global__ void multiply(const float *__restrict__ a, const float *__restrict__ b,
                         float *__restrict__ c, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n)
        return;
    const float *from_a = a + (size_t)row * k, *from_b = b + col;
    float sum = 0;
#pragma unroll 8
    for (int p = 0; p < k; p++) {
        sum = fmaf(*from_a, *from_b, sum);
        from_a++;
        from_b += n;
    }
    c[(size_t)row * n + col] = sum;
}

void gemm_coalesced(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 block(64, 8), grid(tile_count(n, 64), tile_count(m, 8));
    multiply<<<grid, block>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
