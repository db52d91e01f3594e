// Keeps the flags in the output array until they are scanned. The scatter compares the input again.
// settings: PART=find_repeats N=1M
// settings: PART=find_repeats N=20M
#include "kernel.h"

constexpr int THREADS = 1024;

__global__ void flag(const int *in, int *flags, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n - 1)
        flags[i] = in[i] == in[i + 1];
    else if (i == n - 1)
        flags[i] = 0;
}

__global__ void scatter(const int *in, const int *places, int *indices, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n - 1 && in[i] == in[i + 1])
        indices[places[i]] = i;
}

__global__ void store_count(const int *places, int *count, int n) {
    *count = places[n - 1];
}

void find_repeats(const int *in, int n, int *indices, int *count, void *scratch,
                  size_t scratch_bytes) {
    int room = (n + 1023) / 1024 * 1024, blocks = (n + THREADS - 1) / THREADS;
    int *places = (int *)scratch;
    flag<<<blocks, THREADS>>>(in, indices, n);
    exclusive_scan(indices, places, n, places + room, scratch_bytes - room * sizeof(int));
    scatter<<<blocks, THREADS>>>(in, places, indices, n);
    store_count<<<1, 1>>>(places, count, n);
    CUDA_CHECK(cudaGetLastError());
}
