// A warp holds eight rows of 32 in registers, and gets each neighbour with a shuffle. The same
// kernel runs twice: to count each warp's repeats, and after a scan to write them.
// settings: PART=find_repeats N=1M
// settings: PART=find_repeats N=40M
#include "kernel.h"

constexpr int THREADS = 256, ROWS = 8, PER_WARP = 32 * ROWS;

template <bool WRITE>
__global__ void visit(const int *__restrict__ in, int n, int *__restrict__ counts,
                      const int *__restrict__ offsets, int *__restrict__ indices,
                      int *__restrict__ count) {
    int lane = threadIdx.x % 32, warp = (blockIdx.x * THREADS + threadIdx.x) / 32;
    int first = warp * PER_WARP + lane;
    int r_in[ROWS + 1];
#pragma unroll
    for (int row = 0; row <= ROWS; row++)
        r_in[row] = in[min(first + 32 * row, n - 1)];

    int place = WRITE ? offsets[warp] : 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        // Lane 31's neighbour is lane 0 of the next row.
        int next = __shfl_sync(0xffffffff, lane == 0 ? r_in[row + 1] : r_in[row], (lane + 1) % 32);
        int i = first + 32 * row;
        bool repeat = i + 1 < n && r_in[row] == next;
        unsigned votes = __ballot_sync(0xffffffff, repeat);
        if (WRITE && repeat)
            indices[place + __popc(votes & ((1U << lane) - 1))] = i;
        place += __popc(votes);
    }
    if (!WRITE && lane == 0)
        counts[warp] = place;
    if (WRITE && blockIdx.x == gridDim.x - 1 && threadIdx.x == THREADS - 1)
        *count = place;
}

void find_repeats(const int *in, int n, int *indices, int *count, void *scratch,
                  size_t scratch_bytes) {
    int blocks = (n + THREADS * ROWS - 1) / (THREADS * ROWS), warps = blocks * (THREADS / 32);
    int room = (warps + 1023) / 1024 * 1024;
    int *counts = (int *)scratch, *offsets = counts + room;
    visit<false><<<blocks, THREADS>>>(in, n, counts, offsets, indices, count);
    exclusive_scan(counts, offsets, warps, offsets + room, scratch_bytes - 2 * sizeof(int) * room);
    visit<true><<<blocks, THREADS>>>(in, n, counts, offsets, indices, count);
    CUDA_CHECK(cudaGetLastError());
}
