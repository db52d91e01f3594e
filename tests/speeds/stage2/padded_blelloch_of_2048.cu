// Blelloch's tree on tiles of 2048, with two elements a thread and one int of padding in every 32.
// settings: PART=exclusive_scan N=1M
// settings: PART=exclusive_scan N=20M
#include "kernel.h"

constexpr int THREADS = 1024, TILE = 2 * THREADS;

__device__ int padded(int i) {
    return i + i / 32;
}

__global__ void scan_tiles(const int *in, int *out, int *totals, int n) {
    __shared__ int s_tree[TILE + TILE / 32];
    int t = threadIdx.x, base = blockIdx.x * TILE;
    for (int j = t; j < TILE; j += THREADS)
        s_tree[padded(j)] = base + j < n ? in[base + j] : 0;

    int stride = 1;
    for (int active = THREADS; active > 0; active /= 2) {
        __syncthreads();
        if (t < active)
            s_tree[padded(stride * (2 * t + 2) - 1)] += s_tree[padded(stride * (2 * t + 1) - 1)];
        stride *= 2;
    }
    if (t == 0) {
        totals[blockIdx.x] = s_tree[padded(TILE - 1)];
        s_tree[padded(TILE - 1)] = 0;
    }
    for (int active = 1; active < TILE; active *= 2) {
        stride /= 2;
        __syncthreads();
        if (t < active) {
            int left = padded(stride * (2 * t + 1) - 1), right = padded(stride * (2 * t + 2) - 1);
            int old_left = s_tree[left];
            s_tree[left] = s_tree[right];
            s_tree[right] += old_left;
        }
    }
    __syncthreads();
    for (int j = t; j < TILE; j += THREADS)
        if (base + j < n)
            out[base + j] = s_tree[padded(j)];
}

__global__ void add_offsets(int *out, const int *offsets, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] += offsets[i / TILE];
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    int tiles = (n + TILE - 1) / TILE;
    int *totals = (int *)scratch, *offsets = totals + tiles;
    scan_tiles<<<tiles, THREADS>>>(in, out, totals, n);
    if (tiles > 1) {
        exclusive_scan(totals, offsets, tiles, offsets + tiles,
                       scratch_bytes - 2 * sizeof(int) * tiles);
        add_offsets<<<(n + 511) / 512, 512>>>(out, offsets, n);
    }
    CUDA_CHECK(cudaGetLastError());
}
