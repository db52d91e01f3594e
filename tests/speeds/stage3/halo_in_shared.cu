// Both kernels copy 128 values and one more to shared memory, and compare the neighbours there.
// settings: PART=find_repeats N=10M
// settings: PART=find_repeats N=40M
#include "kernel.h"

constexpr int THREADS = 128;

// Whether values[i + 1] exists and equals values[i]. Every thread of the block must call it.
__device__ bool equals_next(const int *values, int i, int n) {
    __shared__ int s_values[THREADS + 1];
    int t = threadIdx.x;
    if (i < n)
        s_values[t] = values[i];
    if (t == THREADS - 1 && i + 1 < n)
        s_values[THREADS] = values[i + 1];
    __syncthreads();
    return i + 1 < n && s_values[t] == s_values[t + 1];
}

__global__ void flag(const int *in, int *flags, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    bool repeat = equals_next(in, i, n);
    if (i < n)
        flags[i] = repeat;
}

__global__ void scatter(const int *places, int *indices, int *count, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    bool same_place = equals_next(places, i, n);
    if (i + 1 < n && !same_place)
        indices[places[i]] = i;
    if (i == n - 1)
        *count = places[i];
}

void find_repeats(const int *in, int n, int *indices, int *count, void *scratch,
                  size_t scratch_bytes) {
    int room = (n + 1023) / 1024 * 1024, blocks = (n + THREADS - 1) / THREADS;
    int *flags = (int *)scratch, *places = flags + room;
    flag<<<blocks, THREADS>>>(in, flags, n);
    exclusive_scan(flags, places, n, places + room, scratch_bytes - 2 * sizeof(int) * room);
    scatter<<<blocks, THREADS>>>(places, indices, count, n);
    CUDA_CHECK(cudaGetLastError());
}
