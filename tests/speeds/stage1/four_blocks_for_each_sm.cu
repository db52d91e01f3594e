// Ignores values_per_thread. It launches four blocks for each SM, which stride by the whole grid.
// settings: PART=vecadd_coalesced VALUES=500
// settings: PART=vecadd_coalesced VALUES=4096
#include "kernel.h"

constexpr int THREADS = 256, BLOCKS_PER_SM = 4;

__global__ void add_all(const float *a, const float *b, float *c, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = __ldg(&a[i]) + __ldg(&b[i]);
}

void vecadd_coalesced(const float *a, const float *b, float *c, int n, int values_per_thread) {
    int sms;
    CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    add_all<<<sms * BLOCKS_PER_SM, THREADS>>>(a, b, c, n);
    CUDA_CHECK(cudaGetLastError());
}
