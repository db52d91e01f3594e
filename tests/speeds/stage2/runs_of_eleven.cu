// Blocks of 512 with runs of 11. Warp 0 scans the warps' totals, and the first tile gets no offset.
// settings: PART=exclusive_scan N=10M
// settings: PART=exclusive_scan N=40M
#include "kernel.h"

constexpr int THREADS = 512, WARPS = THREADS / 32, RUN = 11, TILE = THREADS * RUN;

__device__ int warp_scan(int value) {
    int lane = threadIdx.x % 32;
    for (int d = 1; d < 32; d *= 2) {
        int from_left = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d)
            value += from_left;
    }
    return value;
}

__global__ void scan_tiles(const int *in, int *out, int *totals, int n) {
    __shared__ int s_tile[TILE], s_warps[WARPS];
    int t = threadIdx.x, base = blockIdx.x * TILE;
    for (int k = 0; k < RUN; k++) {
        int j = k * THREADS + t;
        s_tile[j] = base + j < n ? in[base + j] : 0;
    }
    __syncthreads();

    int r_before[RUN], sum = 0;
    for (int k = 0; k < RUN; k++) {
        r_before[k] = sum;
        sum += s_tile[RUN * t + k];
    }
    int through = warp_scan(sum);
    if (t % 32 == 31)
        s_warps[t / 32] = through;
    __syncthreads();
    if (t < 32) {
        int total = t < WARPS ? s_warps[t] : 0;
        int before = warp_scan(total) - total;
        if (t < WARPS)
            s_warps[t] = before;
    }
    __syncthreads();

    int offset = s_warps[t / 32] + through - sum;
    for (int k = 0; k < RUN; k++)
        s_tile[RUN * t + k] = offset + r_before[k];
    if (t == THREADS - 1)
        totals[blockIdx.x] = offset + sum;
    __syncthreads();
    for (int k = 0; k < RUN; k++)
        if (base + k * THREADS + t < n)
            out[base + k * THREADS + t] = s_tile[k * THREADS + t];
}

__global__ void add_offsets(int *out, const int *offsets, int n) {
    int tile = blockIdx.x + 1;
    for (int k = 0; k < RUN; k++) {
        int i = tile * TILE + k * THREADS + threadIdx.x;
        if (i < n)
            out[i] += offsets[tile];
    }
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    int tiles = (n + TILE - 1) / TILE;
    int *totals = (int *)scratch, *offsets = totals + tiles;
    scan_tiles<<<tiles, THREADS>>>(in, out, totals, n);
    if (tiles > 1) {
        exclusive_scan(totals, offsets, tiles, offsets + tiles,
                       scratch_bytes - 2 * sizeof(int) * tiles);
        add_offsets<<<tiles - 1, THREADS>>>(out, offsets, n);
    }
    CUDA_CHECK(cudaGetLastError());
}
