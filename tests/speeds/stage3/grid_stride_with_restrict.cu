// At most 2048 blocks of 384 stride through the array. The scatter reads only the places.
// settings: PART=find_repeats N=1M
// settings: PART=find_repeats N=20M
#include "kernel.h"

constexpr int THREADS = 384, MOST_BLOCKS = 2048;

__global__ void flag(const int *__restrict__ in, int *__restrict__ flags, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        flags[i] = i + 1 < n && in[i] == in[i + 1] ? 1 : 0;
}

__global__ void scatter(const int *__restrict__ places, int *__restrict__ indices,
                        int *__restrict__ count, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        int place = places[i];
        if (i == n - 1)
            *count = place;
        else if (places[i + 1] != place)
            indices[place] = (int)i;
    }
}

void find_repeats(const int *in, int n, int *indices, int *count, void *scratch,
                  size_t scratch_bytes) {
    int room = (n + 1023) / 1024 * 1024, blocks = min(MOST_BLOCKS, (n + THREADS - 1) / THREADS);
    int *flags = (int *)scratch, *places = flags + room;
    flag<<<blocks, THREADS>>>(in, flags, n);
    exclusive_scan(flags, places, n, places + room, scratch_bytes - 2 * sizeof(int) * room);
    scatter<<<blocks, THREADS>>>(places, indices, count, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}
