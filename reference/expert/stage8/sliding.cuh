// For large filters, where arithmetic is the limit. A warp takes a strip of the image, and slides
// down it. The next rows are meanwhile on their way into a ring in shared memory. A block is one
// warp, so there is no barrier to wait at.
#pragma once

#include "../stage4/async_copy.cuh"
#include "filter.cuh"

namespace sliding {

constexpr int RUN = 8; // pixels for each lane. Each weight that is fetched serves them all
constexpr int STRIP = RUN * WARP;
constexpr int MARGIN = 32; // room for the halo, which keeps the strip on whole lines
constexpr int RING = 8;    // rows

// Starts to copy a strip's pixels of row y, and HALO more on each side. Outside the image it writes
// zeros. The halo has a copy of its own, so that the others move whole lines.
template <int HALO, int FLOATS>
__device__ __forceinline__ void fetch_row(float *s_row, Images images, int y, int left) {
    auto fetch = [&](int i) {
        if (images.has(y, left + i))
            start_copy<FLOATS>(&s_row[i], &images.in[y * images.width + left + i]);
        else if (FLOATS == 4)
            *(float4 *)&s_row[i] = make_float4(0, 0, 0, 0);
        else
            s_row[i] = 0;
    };
    int mine = FLOATS * threadIdx.x;
#pragma unroll
    for (int first = 0; first < STRIP; first += FLOATS * WARP)
        fetch(first + mine);
    if (mine < 2 * HALO)
        fetch(mine < HALO ? mine - HALO : STRIP + mine - HALO);
}

// FLOATS is 4 if the rows are aligned, and 1 if not. A block writes `rows` rows.
template <int RADIUS, int FLOATS>
__global__ void __launch_bounds__(WARP) slide(Images images, int rows) {
    constexpr int SIDE = 2 * RADIUS + 1, HALO = (RADIUS + 3) / 4 * 4;
    __shared__ __align__(128) float s_ring[RING][MARGIN + STRIP + MARGIN];
    int left = blockIdx.x * STRIP, top = blockIdx.y * rows, mine = RUN * threadIdx.x;
    int steps = min(rows, images.height - top) + 2 * RADIUS;

    // Past the last row this closes an empty group, so that every step waits for the same count.
    auto fetch = [&](unsigned step) {
        if ((int)step < steps)
            fetch_row<HALO, FLOATS>(&s_ring[step % RING][MARGIN], images, top - RADIUS + step,
                                    left);
        close_group();
    };
    for (int step = 0; step < RING - 1; step++)
        fetch(step);

    float r_sums[SIDE][RUN] = {};
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        await_groups<RING - 2>();
        __syncwarp();
        const float *s_pixels = &s_ring[(unsigned)step % RING][MARGIN - HALO + mine];
        float r_pixels[RUN + 2 * HALO];
#pragma unroll
        for (int i = 0; i < RUN + 2 * HALO; i += 4)
            unpack(&r_pixels[i], *(const float4 *)&s_pixels[i]);
        fetch(step + RING - 1);
        add_row(r_sums, r_pixels + HALO - RADIUS, constant_weights);
        if (step >= 2 * RADIUS)
#pragma unroll
            for (int k = 0; k < RUN; k += 4)
                store_four<FLOATS>(images, top + step - 2 * RADIUS, left + mine + k, &r_sums[0][k]);
    }
}

// A block reads 2 * RADIUS rows more than it writes, so strips should be tall. They are cut just
// short enough for one wave of blocks to fill the card.
template <int RADIUS, int FLOATS> static void launch(Images images) {
    constexpr int BLOCKS_PER_SM = 12, FEWEST_ROWS = 16;
    int strips = tile_count(images.width, STRIP);
    int cuts = max(sm_count() * BLOCKS_PER_SM / strips, 1);
    int rows = max(tile_count(images.height, cuts), FEWEST_ROWS);
    slide<RADIUS, FLOATS><<<dim3(strips, tile_count(images.height, rows)), WARP>>>(images, rows);
}

} // namespace sliding
