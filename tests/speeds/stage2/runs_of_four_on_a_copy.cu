// Copies the input to scratch and pads it with zeros, so the kernels need no guards. Blocks of 64
// scan runs of four in place, and a last copy fills the output.
// settings: PART=exclusive_scan N=1M
// settings: PART=exclusive_scan N=40M
#include "kernel.h"

constexpr int THREADS = 64, RUN = 4, TILE = THREADS * RUN;

__device__ int warp_scan(int value) {
    int lane = threadIdx.x % 32;
    for (int d = 1; d < 32; d *= 2) {
        int from_left = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d)
            value += from_left;
    }
    return value;
}

__global__ void scan_tiles(int *data, int *totals) {
    __shared__ int s_tile[TILE], s_first_warp;
    int t = threadIdx.x, *tile = data + blockIdx.x * TILE;
    for (int k = 0; k < RUN; k++)
        s_tile[k * THREADS + t] = tile[k * THREADS + t];
    __syncthreads();

    int sum = 0;
    for (int k = 0; k < RUN; k++)
        sum += s_tile[RUN * t + k];
    int through = warp_scan(sum);
    if (t == 31)
        s_first_warp = through;
    __syncthreads();

    int running = through - sum + (t >= 32 ? s_first_warp : 0);
    for (int k = 0; k < RUN; k++) {
        int value = s_tile[RUN * t + k];
        s_tile[RUN * t + k] = running;
        running += value;
    }
    if (t == THREADS - 1)
        totals[blockIdx.x] = running;
    __syncthreads();
    for (int k = 0; k < RUN; k++)
        tile[k * THREADS + t] = s_tile[k * THREADS + t];
}

__global__ void add_offsets(int *data, const int *offsets) {
    data[blockIdx.x * TILE + threadIdx.x] += offsets[blockIdx.x];
}

// Uses the memory after data[n - 1] for the padding and the totals.
static void scan_in_place(int *data, int n) {
    int tiles = (n + TILE - 1) / TILE, *totals = data + tiles * TILE;
    if (n % TILE != 0)
        CUDA_CHECK(cudaMemset(data + n, 0, (tiles * TILE - n) * sizeof(int)));
    scan_tiles<<<tiles, THREADS>>>(data, totals);
    if (tiles > 1) {
        scan_in_place(totals, tiles);
        add_offsets<<<tiles, TILE>>>(data, totals);
    }
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    CUDA_CHECK(cudaMemcpy(scratch, in, n * sizeof(int), cudaMemcpyDeviceToDevice));
    scan_in_place((int *)scratch, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(out, scratch, n * sizeof(int), cudaMemcpyDeviceToDevice));
}
