// Batches of up to 32. The inner loops run to a length that is known only when the kernel runs.
// settings: PART=vecadd_coalesced VALUES=1000
// settings: PART=vecadd_coalesced VALUES=2048
#include "kernel.h"

constexpr int THREADS = 256, BATCH = 32;

__global__ void add_batches(const float *a, const float *b, float *c, int n, int values) {
    int first = blockIdx.x * THREADS * values + threadIdx.x;
    int mine = first < n ? min(values, (n - first + THREADS - 1) / THREADS) : 0;
    float from_a[BATCH], from_b[BATCH];
    for (int done = 0; done < mine; done += BATCH) {
        int length = min(BATCH, mine - done);
        for (int j = 0; j < length; j++) {
            from_a[j] = a[first + (done + j) * THREADS];
            from_b[j] = b[first + (done + j) * THREADS];
        }
        for (int j = 0; j < length; j++)
            c[first + (done + j) * THREADS] = from_a[j] + from_b[j];
    }
}

void vecadd_coalesced(const float *a, const float *b, float *c, int n, int values_per_thread) {
    int per_block = THREADS * values_per_thread;
    add_batches<<<(n + per_block - 1) / per_block, THREADS>>>(a, b, c, n, values_per_thread);
    CUDA_CHECK(cudaGetLastError());
}
