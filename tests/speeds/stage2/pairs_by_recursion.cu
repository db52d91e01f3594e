// Adds neighbours in pairs, scans those sums by recursion, and expands them. No shared memory.
// settings: PART=exclusive_scan N=1M
// settings: PART=exclusive_scan N=40M
#include "kernel.h"

constexpr int THREADS = 256, SHORT = 16;

__global__ void add_pairs(const int *in, int *sums, int n) {
    int pair = blockIdx.x * THREADS + threadIdx.x, i = 2 * pair;
    if (i < n)
        sums[pair] = in[i] + (i + 1 < n ? in[i + 1] : 0);
}

__global__ void expand_pairs(const int *in, const int *offsets, int *out, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= n)
        return;
    if (i % 2 == 0)
        out[i] = offsets[i / 2];
    else
        out[i] = offsets[i / 2] + in[i - 1];
}

__global__ void scan_short(const int *in, int *out) {
    int sum = 0;
    for (int i = 0; i < threadIdx.x; i++)
        sum += in[i];
    out[threadIdx.x] = sum;
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    if (n <= SHORT) {
        scan_short<<<1, n>>>(in, out);
        return;
    }
    int pairs = (n + 1) / 2, room = (pairs + 31) / 32 * 32;
    int *sums = (int *)scratch, *offsets = sums + room;
    add_pairs<<<(pairs + THREADS - 1) / THREADS, THREADS>>>(in, sums, n);
    exclusive_scan(sums, offsets, pairs, offsets + room, scratch_bytes - 2 * sizeof(int) * room);
    expand_pairs<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, offsets, out, n);
    CUDA_CHECK(cudaGetLastError());
}
