// A block takes one row, and keeps it in registers. A long row fills an SM, which cannot load while
// it computes. So the computing must be short:
//
//   - A thread takes exp(value - its own largest) once, and keeps that in place of the value. When
//     the row's largest is known, one more factor puts all of its values right.
//   - Loads and stores move four floats, where the rows are aligned.
//   - A block asks the L2 for a row that another block will soon start on.
#pragma once

#include "../stage4/launching.cuh"

namespace by_rows {

constexpr int MOST_THREADS = 1024;

template <int FLOATS> struct alignas(FLOATS * sizeof(float)) Run { float values[FLOATS]; };

// Joins `value` over the block, and gives every thread the result. `none` changes no result.
template <class Join>
__device__ float over_block(float value, float none, float (&s_warps)[WARP], Join join) {
    auto over_warp = [&](float mine) {
        for (int distance = WARP / 2; distance > 0; distance /= 2)
            mine = join(mine, __shfl_xor_sync(ALL_LANES, mine, distance));
        return mine;
    };
    unsigned lane = threadIdx.x % WARP;
    value = over_warp(value);
    if (lane == 0)
        s_warps[threadIdx.x / WARP] = value;
    __syncthreads();
    return over_warp(lane < blockDim.x / WARP ? s_warps[lane] : none);
}

// Asks for a warp's share of a later row. Nothing waits for it.
template <int FLOATS, int KEPT> __device__ void prefetch(const Run<FLOATS> *mine, int runs) {
#if __CUDA_ARCH__ >= 900
    constexpr int AHEAD = 1 << 18, SHARE = KEPT * WARP; // runs: 4 MB, and 4 KB
    size_t left = (size_t)(gridDim.x - 1 - blockIdx.x) * runs;
    if (FLOATS == 4 && KEPT > 2 && threadIdx.x % WARP == 0 && left >= AHEAD + SHARE)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(mine + AHEAD),
                     "n"(SHARE * (int)sizeof *mine));
#endif
}

// A row has `runs` runs, and a thread keeps KEPT of them. The rest of a longer row is read twice.
template <int FLOATS, int KEPT>
__global__ void __launch_bounds__(MOST_THREADS)
    normalise(const float *__restrict__ rows_in, float *__restrict__ rows_out, int runs) {
    __shared__ float s_largest[WARP], s_sums[WARP];
    const auto *in = (const Run<FLOATS> *)rows_in + (size_t)blockIdx.x * runs;
    auto *out = (Run<FLOATS> *)rows_out + (size_t)blockIdx.x * runs;
    int first = threadIdx.x / WARP * WARP * KEPT + threadIdx.x % WARP;
    int first_unkept = blockDim.x * KEPT + threadIdx.x;

    Run<FLOATS> r_kept[KEPT];
#pragma unroll
    for (int i = 0; i < KEPT; i++) {
        for (float &value : r_kept[i].values)
            value = -INFINITY;
        if (i * WARP < runs - first)
            r_kept[i] = in[first + i * WARP];
    }
    prefetch<FLOATS, KEPT>(in + first, runs);

    float largest = LOWEST, sum = 0;
    for (int j = first_unkept; j < runs; j += blockDim.x) {
        Run<FLOATS> run = in[j];
        for (float value : run.values) {
            float old = largest;
            largest = fmaxf(old, value);
            sum = sum * __expf(old - largest) + __expf(value - largest);
        }
    }
    float largest_unkept = largest;
#pragma unroll
    for (int i = 0; i < KEPT; i++)
        for (float value : r_kept[i].values)
            largest = fmaxf(largest, value);
    sum *= __expf(largest_unkept - largest);
#pragma unroll
    for (int i = 0; i < KEPT; i++)
        for (float &value : r_kept[i].values)
            sum += value = __expf(value - largest);

    float row_largest =
        over_block(largest, LOWEST, s_largest, [](float a, float b) { return fmaxf(a, b); });
    float rescale = __expf(largest - row_largest);
    float share = 1 / over_block(sum * rescale, 0, s_sums, [](float a, float b) { return a + b; });

#pragma unroll
    for (int i = 0; i < KEPT; i++) {
        for (float &value : r_kept[i].values)
            value *= rescale * share;
        if (i * WARP < runs - first)
            out[first + i * WARP] = r_kept[i];
    }
    for (int j = first_unkept; j < runs; j += blockDim.x) {
        Run<FLOATS> run = in[j];
        for (float &value : run.values)
            value = __expf(value - row_largest) * share;
        out[j] = run;
    }
}

template <int FLOATS, int KEPT> void launch(const float *in, float *out, int rows, int columns) {
    int runs = columns / FLOATS, threads = min(tile_count(runs, WARP * KEPT) * WARP, MOST_THREADS);
    normalise<FLOATS, KEPT><<<rows, threads>>>(in, out, runs);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace by_rows

void softmax(const float *in, float *out, int rows, int columns) {
    using namespace by_rows;
    constexpr int LONGEST_SHORT_ROW = 2048;
    if (!has_aligned_rows(in, columns) || !has_aligned_rows(out, columns))
        launch<1, 32>(in, out, rows, columns);
    else if (columns <= LONGEST_SHORT_ROW)
        launch<4, 2>(in, out, rows, columns);
    else
        launch<4, 8>(in, out, rows, columns);
}
