// Warps add their sums to the totals of segments with atomics. After those totals are scanned, each
// warp walks through one segment of 2048 with a carry.
// settings: PART=exclusive_scan N=10M
// settings: PART=exclusive_scan N=20M
#include "kernel.h"

constexpr int THREADS = 128, SEGMENT = 2048;

__device__ int warp_scan(int value) {
    int lane = threadIdx.x % 32;
    for (int d = 1; d < 32; d *= 2) {
        int from_left = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d)
            value += from_left;
    }
    return value;
}

__global__ void sum_segments(const int *in, int *totals, int n) {
    int i = blockIdx.x * THREADS * 4 + threadIdx.x, sum = 0;
    for (int k = 0; k < 4; k++)
        if (i + k * THREADS < n)
            sum += in[i + k * THREADS];
    for (int d = 16; d > 0; d /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, d);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&totals[i / SEGMENT], sum);
}

__global__ void scan_segments(const int *in, const int *offsets, int *out, int n) {
    int segment = (blockIdx.x * THREADS + threadIdx.x) / 32;
    int start = segment * SEGMENT, end = min(start + SEGMENT, n);
    if (start >= n)
        return;
    int carry = segment > 0 ? offsets[segment] : 0;
    for (int base = start; base < end; base += 32) {
        int i = base + threadIdx.x % 32;
        int value = i < end ? in[i] : 0;
        int through = carry + warp_scan(value);
        if (i < end)
            out[i] = through - value;
        carry = __shfl_sync(0xffffffff, through, 31);
    }
}

void exclusive_scan(const int *in, int *out, int n, void *scratch, size_t scratch_bytes) {
    int segments = (n + SEGMENT - 1) / SEGMENT;
    int *totals = (int *)scratch, *offsets = totals + segments;
    if (segments > 1) {
        CUDA_CHECK(cudaMemsetAsync(totals, 0, segments * sizeof(int)));
        sum_segments<<<(n + 4 * THREADS - 1) / (4 * THREADS), THREADS>>>(in, totals, n);
        exclusive_scan(totals, offsets, segments, offsets + segments,
                       scratch_bytes - 2 * sizeof(int) * segments);
    }
    scan_segments<<<(32 * segments + THREADS - 1) / THREADS, THREADS>>>(in, offsets, out, n);
    CUDA_CHECK(cudaGetLastError());
}
