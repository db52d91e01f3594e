// In each round, a thread adds one element from each half of the array. Blocks have 192 threads.
// settings: PART=vecadd_coalesced VALUES=500
// settings: PART=vecadd_coalesced VALUES=4000
#include "kernel.h"

constexpr int THREADS = 192;

__global__ void add_halves(const float *a, const float *b, float *c, int n, int half) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    while (i < min(half, n)) {
        float low = a[i] + b[i];
        if (i + half < n)
            c[i + half] = a[i + half] + b[i + half];
        c[i] = low;
        i += gridDim.x * THREADS;
    }
}

void vecadd_coalesced(const float *a, const float *b, float *c, int n, int values_per_thread) {
    int half = (n + 63) / 64 * 32; // a multiple of 32, so that the second half is aligned
    int per_block = THREADS * values_per_thread;
    add_halves<<<(n + per_block - 1) / per_block, THREADS>>>(a, b, c, n, half);
    CUDA_CHECK(cudaGetLastError());
}
