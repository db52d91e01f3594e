// An inclusive scan by doubling between two shared buffers. A last pass subtracts the input.
// settings: PART=exclusive_scan N=1M
// settings: PART=exclusive_scan N=10M
#include "kernel.h"

constexpr int THREADS = 256;

__global__ void scan_tiles(const int *in, int *out, int *totals, int n) {
    __shared__ int s_values[2][THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t, from = 0;
    s_values[from][t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int d = 1; d < blockDim.x; d *= 2) {
        if (t >= d)
            s_values[1 - from][t] = s_values[from][t] + s_values[from][t - d];
        else
            s_values[1 - from][t] = s_values[from][t];
        from = 1 - from;
        __syncthreads();
    }
    if (i < n)
        out[i] = s_values[from][t];
    if (t == THREADS - 1)
        totals[blockIdx.x] = s_values[from][t];
}

__global__ void add_earlier_tiles(int *out, const int *totals, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += totals[blockIdx.x - 1];
}

__global__ void subtract(int *out, const int *in, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n)
        out[i] -= in[i];
}

static void inclusive_scan(const int *in, int *out, int n, int *totals) {
    int tiles = (n + THREADS - 1) / THREADS;
    scan_tiles<<<tiles, THREADS>>>(in, out, totals, n);
    if (tiles == 1)
        return;
    inclusive_scan(totals, totals, tiles, totals + tiles);
    add_earlier_tiles<<<tiles, THREADS>>>(out, totals, n);
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    inclusive_scan(in, out, n, (int *)scratch);
    subtract<<<(n + THREADS - 1) / THREADS, THREADS>>>(out, in, n);
    CUDA_CHECK(cudaGetLastError());
}
