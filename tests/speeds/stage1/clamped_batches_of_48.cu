// Batches of 48 in blocks of 96. A load past the end reads the last element, so it needs no guard.
// settings: PART=vecadd_coalesced VALUES=2000
// settings: PART=vecadd_coalesced VALUES=8000
#include "kernel.h"

constexpr int THREADS = 96, BATCH = 48;

__global__ void add_clamped(const float *a, const float *b, float *c, int n, int per_block) {
    int start = blockIdx.x * per_block;
    int last = min(start + per_block, n) - 1;
    for (int base = start + threadIdx.x; base <= last; base += BATCH * THREADS) {
        float r_sum[BATCH];
#pragma unroll
        for (int j = 0; j < BATCH; j++) {
            int i = min(base + j * THREADS, last);
            r_sum[j] = a[i] + b[i];
        }
#pragma unroll
        for (int j = 0; j < BATCH; j++)
            if (base + j * THREADS <= last)
                c[base + j * THREADS] = r_sum[j];
    }
}

void vecadd_coalesced(const float *a, const float *b, float *c, int n, int values_per_thread) {
    int per_block = THREADS * values_per_thread;
    add_clamped<<<(n + per_block - 1) / per_block, THREADS>>>(a, b, c, n, per_block);
    CUDA_CHECK(cudaGetLastError());
}
