// Stores each flag as a byte, and scans only a count for every 256. A thread finds its rank in the
// block by adding up the flags before its own, in shared memory.
// settings: PART=find_repeats N=10M
// settings: PART=find_repeats N=20M
#include "kernel.h"

constexpr int THREADS = 256;

__global__ void flag(const int *in, unsigned char *flags, int *counts, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    bool repeat = i + 1 < n && in[i] == in[i + 1];
    flags[i] = repeat;
    int found = __syncthreads_count(repeat);
    if (threadIdx.x == 0)
        counts[blockIdx.x] = found;
}

__global__ void scatter(const unsigned char *flags, const int *counts, const int *offsets,
                        int *indices, int *count) {
    __shared__ int s_flags[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    s_flags[t] = flags[i];
    __syncthreads();
    if (s_flags[t]) {
        int place = offsets[blockIdx.x];
        for (int j = 0; j < t; j++)
            place += s_flags[j];
        indices[place] = i;
    }
    if (blockIdx.x == gridDim.x - 1 && t == 0)
        *count = offsets[blockIdx.x] + counts[blockIdx.x];
}

void find_repeats(const int *in, int n, int *indices, int *count, void *scratch,
                  size_t scratch_bytes) {
    int blocks = (n + THREADS - 1) / THREADS, room = (blocks + 1023) / 1024 * 1024;
    int *counts = (int *)scratch, *offsets = counts + room;
    unsigned char *flags = (unsigned char *)(offsets + room), *rest = flags + blocks * THREADS;
    flag<<<blocks, THREADS>>>(in, flags, counts, n);
    exclusive_scan(counts, offsets, blocks, rest,
                   scratch_bytes - (rest - (unsigned char *)scratch));
    scatter<<<blocks, THREADS>>>(flags, counts, offsets, indices, count);
    CUDA_CHECK(cudaGetLastError());
}
