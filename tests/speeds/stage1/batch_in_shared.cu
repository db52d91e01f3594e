// A batch of 16 pairs waits in shared memory, and not in registers. Blocks have 256 threads.
// settings: PART=vecadd_coalesced VALUES=512
// settings: PART=vecadd_coalesced VALUES=4000
#include "kernel.h"

constexpr int THREADS = 256, BATCH = 16;

__global__ void add_staged(const float *a, const float *b, float *c, int n, int values) {
    __shared__ float s_a[BATCH][THREADS], s_b[BATCH][THREADS];
    int t = threadIdx.x;
    int start = blockIdx.x * THREADS * values;
    int end = min(start + THREADS * values, n);

    for (int base = start; base < end; base += BATCH * THREADS) {
        for (int j = 0; j < BATCH; j++) {
            int i = base + j * THREADS + t;
            if (i < end) {
                s_a[j][t] = a[i];
                s_b[j][t] = b[i];
            }
        }
        __syncthreads();
        for (int j = 0; j < BATCH; j++) {
            int i = base + j * THREADS + t;
            if (i < end)
                c[i] = s_a[j][t] + s_b[j][t];
        }
        __syncthreads();
    }
}

void vecadd_coalesced(const float *a, const float *b, float *c, int n, int values_per_thread) {
    int per_block = THREADS * values_per_thread;
    add_staged<<<(n + per_block - 1) / per_block, THREADS>>>(a, b, c, n, values_per_thread);
    CUDA_CHECK(cudaGetLastError());
}
