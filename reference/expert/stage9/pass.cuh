// One pass. A warp owns ROWS consecutive rows of 32 keys, and has its own counter for each bin. It
// counts its keys, a scan turns the counts into slots, and each key takes its slot with an atomic.
//
// A radix sort must keep equal digits in order. Warps and rows are in order here. But CUDA does not
// say which of two lanes gets the lower slot from one atomic, and making sure of it takes eight
// ballots a row. So the block checks its tile afterwards, which is far cheaper, and repairs it if
// it must. The keys came in sorted by their lower digits, so the tile is right if it is sorted by
// this digit and those together.
#pragma once

#include "look_back.cuh"

constexpr int THREADS = BINS; // a thread looks after one bin
constexpr int BLOCKS_PER_SM = 3;
constexpr int WARPS = THREADS / WARP, ROWS = 36, TILE = THREADS * ROWS;

struct Shared {
    unsigned keys[TILE];
    int slots[WARPS][BINS];
    int shifts[BINS]; // from a key's slot in the tile to its place in the output
    int warp_totals[WARPS];
};

// The sum of `value` over the threads before this one.
__device__ __forceinline__ int block_exclusive_scan(int value, Shared &s) {
    int warp = threadIdx.x / WARP, through_me = warp_inclusive_scan(value);
    if (threadIdx.x % WARP == WARP - 1)
        s.warp_totals[warp] = through_me;
    __syncthreads();
    for (int other = 0; other < WARPS; other++)
        through_me += other < warp ? s.warp_totals[other] : 0;
    return through_me - value;
}

// Swaps neighbours until none are out of order, judged by the bits of `mask`. No key is more than
// 31 slots from its own, so this ends soon.
__device__ __noinline__ void repair(unsigned *s_keys, int count, unsigned mask) {
    for (bool swapped = true; __syncthreads_or(swapped);) {
        swapped = false;
        for (int parity = 0; parity < 2; parity++) {
            for (int i = 2 * threadIdx.x + parity; i + 1 < count; i += 2 * THREADS) {
                unsigned first = s_keys[i], second = s_keys[i + 1];
                if ((first & mask) > (second & mask))
                    s_keys[i] = second, s_keys[i + 1] = first, swapped = true;
            }
            __syncthreads();
        }
    }
}

// A WHOLE tile has TILE keys, and needs no test of bounds.
template <bool WHOLE>
__device__ __forceinline__ void move_tile(const unsigned *in, unsigned *out, int count, int shift,
                                          const int *totals, int *statuses, Shared &s) {
    int warp = threadIdx.x / WARP, first = warp * ROWS * WARP + threadIdx.x % WARP;
    int bin = threadIdx.x, *status = &statuses[blockIdx.x * BINS + bin];
    auto exists = [&](int i) { return WHOLE || i < count; };
    auto bin_of = [&](unsigned key) { return (key >> shift) % BINS; };

    unsigned r_keys[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        r_keys[row] = exists(first + row * WARP) ? in[first + row * WARP] : 0;
    for (int other = 0; other < WARPS; other++)
        s.slots[other][bin] = 0;
    int place = blockIdx.x == 0 ? block_exclusive_scan(totals[bin], s) : 0;
    __syncthreads();

#pragma unroll
    for (int row = 0; row < ROWS; row++)
        if (exists(first + row * WARP))
            atomicAdd(&s.slots[warp][bin_of(r_keys[row])], 1);
    __syncthreads();

    int in_bin = 0;
    for (int other = 0; other < WARPS; other++)
        in_bin += s.slots[other][bin];
    if (blockIdx.x > 0)
        post_count(status, in_bin);
    int first_slot = block_exclusive_scan(in_bin, s);
    for (int other = 0, slot = first_slot; other < WARPS; other++) {
        int in_warp = s.slots[other][bin];
        s.slots[other][bin] = slot;
        slot += in_warp;
    }
    __syncthreads();

#pragma unroll
    for (int row = 0; row < ROWS; row++)
        if (exists(first + row * WARP))
            s.keys[atomicAdd(&s.slots[warp][bin_of(r_keys[row])], 1)] = r_keys[row];

    if (blockIdx.x > 0)
        place = look_back(statuses + bin, blockIdx.x);
    post_place(status, place + in_bin);
    s.shifts[bin] = place - first_slot;
    __syncthreads();

    // Returns whether this thread met two keys that are out of order.
    unsigned mask = ~0U >> (32 - DIGIT_BITS - shift);
    auto copy_out = [&] {
        bool disorder = false;
#pragma unroll 8
        for (int row = 0; row < ROWS; row++) {
            int i = row * THREADS + threadIdx.x;
            if (exists(i)) {
                unsigned key = s.keys[i];
                out[s.shifts[bin_of(key)] + i] = key;
                disorder |= (s.keys[max(i - 1, 0)] & mask) > (key & mask);
            }
        }
        return disorder;
    };
    while (__syncthreads_or(copy_out()))
        repair(s.keys, count, mask);
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    move_by_digit(const unsigned *__restrict__ in, unsigned *__restrict__ out, int n, int shift,
                  const int *totals, int *statuses) {
    __shared__ Shared s;
    int before = blockIdx.x * TILE;
    if (n - before >= TILE)
        move_tile<true>(in + before, out, TILE, shift, totals, statuses, s);
    else
        move_tile<false>(in + before, out, n - before, shift, totals, statuses, s);
}
