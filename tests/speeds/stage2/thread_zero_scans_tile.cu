// A block of 128 copies a tile of 1024 to shared memory, where thread 0 alone scans it.
// settings: PART=exclusive_scan N=1M
// settings: PART=exclusive_scan N=20M
#include "kernel.h"

constexpr int THREADS = 128, TILE = 1024;

__global__ void scan_tiles(const int *in, int *out, int *totals, int n) {
    __shared__ int s_tile[TILE];
    int base = blockIdx.x * TILE, length = min(TILE, n - base);
    for (int j = threadIdx.x; j < length; j += THREADS)
        s_tile[j] = in[base + j];
    __syncthreads();

    if (threadIdx.x == 0) {
        int sum = 0;
        for (int j = 0; j < length; j++) {
            int value = s_tile[j];
            s_tile[j] = sum;
            sum += value;
        }
        totals[blockIdx.x] = sum;
    }
    __syncthreads();
    for (int j = threadIdx.x; j < length; j += THREADS)
        out[base + j] = s_tile[j];
}

__global__ void add_offsets(int *out, const int *offsets, int n) {
    int i = blockIdx.x * TILE + threadIdx.x;
    if (i < n)
        out[i] += offsets[blockIdx.x];
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    int tiles = (n + TILE - 1) / TILE;
    int *totals = (int *)scratch, *offsets = totals + tiles;
    scan_tiles<<<tiles, THREADS>>>(in, out, totals, n);
    if (tiles > 1) {
        exclusive_scan(totals, offsets, tiles, offsets + tiles,
                       scratch_bytes - 2 * sizeof(int) * tiles);
        add_offsets<<<tiles, TILE>>>(out, offsets, n);
    }
    CUDA_CHECK(cudaGetLastError());
}
