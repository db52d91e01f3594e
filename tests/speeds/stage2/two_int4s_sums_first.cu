// Sums the tiles first, and then scans each from its offset. A thread moves its run as two int4s.
// settings: PART=exclusive_scan N=10M
// settings: PART=exclusive_scan N=40M
#include "kernel.h"

constexpr int THREADS = 256, RUN = 8, TILE = THREADS * RUN;

// Returns the sum over the threads before this one.
__device__ int block_scan(int value) {
    __shared__ int s_warps[THREADS / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = value;
    for (int d = 1; d < 32; d *= 2) {
        int from_left = __shfl_up_sync(0xffffffff, sum, d);
        sum += lane >= d ? from_left : 0;
    }
    if (lane == 31)
        s_warps[warp] = sum;
    __syncthreads();
    for (int w = 0; w < warp; w++)
        sum += s_warps[w];
    return sum - value;
}

__device__ int4 load_four(const int *in, int i, int n) {
    if (i + 4 <= n)
        return *(const int4 *)&in[i];
    return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ int sum_of(int4 v) {
    return v.x + v.y + v.z + v.w;
}

__device__ void store_scanned(int *out, int i, int n, int4 v, int offset) {
    int r[4] = {offset, offset + v.x, offset + v.x + v.y, offset + v.x + v.y + v.z};
    if (i + 4 <= n)
        *(int4 *)&out[i] = make_int4(r[0], r[1], r[2], r[3]);
    else
        for (int k = 0; k < 3; k++)
            if (i + k < n)
                out[i + k] = r[k];
}

__global__ void sum_tiles(const int *in, int *totals, int n) {
    int i = blockIdx.x * TILE + threadIdx.x * RUN;
    int sum = sum_of(load_four(in, i, n)) + sum_of(load_four(in, i + 4, n));
    int before = block_scan(sum);
    if (threadIdx.x == THREADS - 1)
        totals[blockIdx.x] = before + sum;
}

__global__ void scan_tiles(const int *in, const int *offsets, int *out, int n) {
    int i = blockIdx.x * TILE + threadIdx.x * RUN;
    int4 low = load_four(in, i, n), high = load_four(in, i + 4, n);
    int offset = block_scan(sum_of(low) + sum_of(high));
    if (blockIdx.x > 0)
        offset += offsets[blockIdx.x];
    store_scanned(out, i, n, low, offset);
    store_scanned(out, i + 4, n, high, offset + sum_of(low));
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    int tiles = (n + TILE - 1) / TILE, room = (tiles + 63) / 64 * 64;
    int *totals = (int *)scratch, *offsets = totals + room;
    if (tiles > 1) {
        sum_tiles<<<tiles, THREADS>>>(in, totals, n);
        exclusive_scan(totals, offsets, tiles, offsets + room,
                       scratch_bytes - 2 * sizeof(int) * room);
    }
    scan_tiles<<<tiles, THREADS>>>(in, offsets, out, n);
    CUDA_CHECK(cudaGetLastError());
}
