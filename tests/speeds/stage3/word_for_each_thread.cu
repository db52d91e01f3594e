// A thread reads 32 neighbours and packs their flags into a word. Later it walks the set bits.
// settings: PART=find_repeats N=10M
// settings: PART=find_repeats N=40M
#include "kernel.h"

constexpr int THREADS = 128;

__global__ void pack(const int *__restrict__ in, unsigned *__restrict__ masks,
                     int *__restrict__ counts, int n, int words) {
    int word = blockIdx.x * THREADS + threadIdx.x;
    if (word >= words)
        return;
    unsigned mask = 0;
    for (int bit = 0; bit < 32; bit++) {
        int i = 32 * word + bit;
        if (i + 1 < n && in[i] == in[i + 1])
            mask |= 1U << bit;
    }
    masks[word] = mask;
    counts[word] = __popc(mask);
}

__global__ void unpack(const unsigned *masks, const int *places, int *indices, int *count,
                       int words) {
    int word = blockIdx.x * THREADS + threadIdx.x;
    if (word >= words)
        return;
    int place = places[word];
    for (unsigned mask = masks[word]; mask != 0; mask &= mask - 1)
        indices[place++] = 32 * word + __ffs(mask) - 1;
    if (word == words - 1)
        *count = place;
}

void find_repeats(const int *in, int n, int *indices, int *count, void *scratch,
                  size_t scratch_bytes) {
    int words = (n + 31) / 32, room = (words + 1023) / 1024 * 1024;
    int blocks = (words + THREADS - 1) / THREADS;
    int *counts = (int *)scratch, *places = counts + room;
    unsigned *masks = (unsigned *)(places + room);
    pack<<<blocks, THREADS>>>(in, masks, counts, n, words);
    exclusive_scan(counts, places, words, masks + room, scratch_bytes - 3 * sizeof(int) * room);
    unpack<<<blocks, THREADS>>>(masks, places, indices, count, words);
    CUDA_CHECK(cudaGetLastError());
}
