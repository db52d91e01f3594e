// Flags and scatters with eight neighbouring elements a thread, in arrays that are not aligned.
// settings: PART=find_repeats N=1M
// settings: PART=find_repeats N=10M
#include "kernel.h"

constexpr int THREADS = 256, RUN = 8;

__global__ void flag(const int *in, int *flags, int n) {
    int first = (blockIdx.x * THREADS + threadIdx.x) * RUN;
    for (int i = first; i < first + RUN && i <= n; i++)
        flags[i] = i + 1 < n && in[i] == in[i + 1];
}

__global__ void scatter(const int *flags, const int *places, int *indices, int *count, int n) {
    int first = (blockIdx.x * THREADS + threadIdx.x) * RUN;
    for (int i = first; i < first + RUN && i < n; i++)
        if (flags[i])
            indices[places[i]] = i;
    if (first == 0)
        *count = places[n];
}

void find_repeats(const int *in, int n, int *indices, int *count, void *scratch,
                  size_t scratch_bytes) {
    int length = n + 1; // with one flag more, the last place is the count
    int blocks = (length + THREADS * RUN - 1) / (THREADS * RUN);
    int *flags = (int *)scratch, *places = flags + length;
    flag<<<blocks, THREADS>>>(in, flags, n);
    exclusive_scan(flags, places, length, places + length,
                   scratch_bytes - 2 * sizeof(int) * length);
    scatter<<<blocks, THREADS>>>(flags, places, indices, count, n);
    CUDA_CHECK(cudaGetLastError());
}
