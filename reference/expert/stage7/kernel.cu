// Stage 7 at the speed at which memory can be read. Both parts stream their input through one wave
// of blocks, and differ in where they gather it.
//
//   sum         in registers, with no second launch and nothing to clear first (sum.cuh)
//   histogram   in shared memory, with a bank for each lane (histogram.cuh)
#include "kernel.h"

#include "../stage4/launching.cuh"

constexpr int WARP = 32;
constexpr int THREADS = 1024;
constexpr int MOST_BLOCKS = THREADS;
constexpr int BATCH = 4; // 16-byte loads that a thread starts before it waits for the first

// A block for each SM, unless the input is too small to feed them.
static int blocks_for(int loads) {
    return min(loads / THREADS + 1, min(sm_count(), MOST_BLOCKS));
}

// Calls `use` on this thread's share of `count` values. The next batch is on its way while this one
// is in use, so memory never waits for a thread.
template <class Value, class Use>
__device__ __forceinline__ void for_my_share(const Value *__restrict__ in, int count, Use use) {
    int stride = gridDim.x * THREADS, i = blockIdx.x * THREADS + threadIdx.x;
    Value r_batch[BATCH] = {};
#pragma unroll
    for (int k = 0; k < BATCH; k++)
        if (i + k * stride < count)
            r_batch[k] = in[i + k * stride];
    while (i < count) {
#pragma unroll
        for (int k = 0; k < BATCH; k++, i += stride) {
            Value value = r_batch[k];
            if (i + BATCH * stride < count)
                r_batch[k] = in[i + BATCH * stride];
            if (i < count)
                use(value);
        }
    }
}

#include "histogram.cuh"
#include "sum.cuh"
