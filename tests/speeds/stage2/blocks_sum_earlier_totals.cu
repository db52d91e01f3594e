// Two launches on tiles of 8192. The totals are never scanned: each block adds up all those before
// its own, and then scans its tile in rounds of 1024.
// settings: PART=exclusive_scan N=1M
// settings: PART=exclusive_scan N=20M
#include "kernel.h"

constexpr int THREADS = 1024, ROUNDS = 8, TILE = THREADS * ROUNDS;

__device__ int warp_scan(int value) {
    int lane = threadIdx.x % 32;
    for (int d = 1; d < 32; d *= 2) {
        int from_left = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d)
            value += from_left;
    }
    return value;
}

// Returns the sum over the threads before this one, and sets total to the sum over all.
__device__ int block_scan(int value, int &total) {
    __shared__ int s_warps[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int through = warp_scan(value);
    if (lane == 31)
        s_warps[warp] = through;
    __syncthreads();
    int warps_through = warp_scan(s_warps[lane]);
    int before = __shfl_sync(0xffffffff, warps_through, warp) - s_warps[warp];
    total = __shfl_sync(0xffffffff, warps_through, 31);
    __syncthreads();
    return before + through - value;
}

__global__ void sum_tiles(const int *in, int *totals, int n) {
    int sum = 0, total;
    for (int k = 0; k < ROUNDS; k++) {
        int i = blockIdx.x * TILE + k * THREADS + threadIdx.x;
        if (i < n)
            sum += in[i];
    }
    block_scan(sum, total);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

__global__ void __launch_bounds__(THREADS)
    scan_tiles(const int *in, const int *totals, int *out, int n) {
    int sum = 0, carry;
    for (int tile = threadIdx.x; tile < blockIdx.x; tile += THREADS)
        sum += totals[tile];
    block_scan(sum, carry);

    for (int k = 0; k < ROUNDS; k++) {
        int i = blockIdx.x * TILE + k * THREADS + threadIdx.x, total;
        int before = block_scan(i < n ? in[i] : 0, total);
        if (i < n)
            out[i] = carry + before;
        carry += total;
    }
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    int tiles = (n + TILE - 1) / TILE;
    sum_tiles<<<tiles, THREADS>>>(in, (int *)scratch, n);
    scan_tiles<<<tiles, THREADS>>>(in, (int *)scratch, out, n);
    CUDA_CHECK(cudaGetLastError());
}
