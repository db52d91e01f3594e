// For small filters, where memory is the limit. A thread loads a patch of the image straight into
// its registers, and writes 4 x ROWS pixels. Its neighbours load the same halo, so that comes from
// the L1. Blocks are short-lived and run in the order of the rows, which DRAM likes.
#pragma once

#include "filter.cuh"

namespace patches {

constexpr int MOST_RADIUS = 2;
constexpr int BLOCK_X = 64, BLOCK_Y = 2;

// Taller patches read less of a halo, but their registers leave room for fewer warps.
template <int RADIUS> constexpr int ROWS_FOR = RADIUS + 3;

// The rows must be aligned. The loops unroll, so sums that no output needs are never computed.
template <int RADIUS>
__global__ void __launch_bounds__(BLOCK_X *BLOCK_Y)
    filter_patches(Images images, const float *filter) {
    constexpr int SIDE = 2 * RADIUS + 1, ROWS = ROWS_FOR<RADIUS>, STEPS = ROWS + 2 * RADIUS;
    int x = 4 * (blockIdx.x * BLOCK_X + threadIdx.x);
    int top = (blockIdx.y * BLOCK_Y + threadIdx.y) * ROWS;

    float r_pixels[STEPS][12] = {}; // columns x - 4 to x + 7
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
#pragma unroll
        for (int i = 0; i < 12; i += 4) {
            int y = top - RADIUS + step;
            if (!images.has(y, x - 4 + i))
                continue;
            const float *from = &images.in[y * images.width + x - 4 + i];
            int nearest = i == 0 ? 3 : 0;
            if (RADIUS == 1 && i != 4)
                r_pixels[step][i + nearest] = __ldg(from + nearest);
            else
                unpack(&r_pixels[step][i], __ldg((const float4 *)from));
        }
    }

    float r_sums[SIDE][4] = {}, r_finished[STEPS][4];
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
        add_row(r_sums, r_pixels[step] + 4 - RADIUS, RADIUS == 1 ? filter : constant_weights);
#pragma unroll
        for (int k = 0; k < 4; k++)
            r_finished[step][k] = r_sums[0][k];
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        store_four<4>(images, top + row, x, r_finished[2 * RADIUS + row]);
}

template <int RADIUS> static void launch(Images images, const float *filter) {
    dim3 grid(tile_count(images.width, 4 * BLOCK_X),
              tile_count(images.height, ROWS_FOR<RADIUS> * BLOCK_Y));
    filter_patches<RADIUS><<<grid, dim3(BLOCK_X, BLOCK_Y)>>>(images, filter);
}

} // namespace patches
