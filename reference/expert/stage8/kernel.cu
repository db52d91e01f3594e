// Stage 8, with as few instructions for each byte as the sizes allow.
//
//   transpose.cuh   16 bytes at a time, in and out
//   filter.cuh      how a thread convolves a run of columns, a row at a time
//   patches.cuh     a small filter, straight from global memory
//   sliding.cuh     a large one, from a ring of rows in shared memory
#include "kernel.h"

#include "../stage4/launching.cuh"

constexpr int WARP = 32;

static int tile_count(int size, int side) {
    return (size + side - 1) / side;
}

#include "patches.cuh"
#include "sliding.cuh"
#include "transpose.cuh"

template <int RADIUS> static void convolve_with(Images images, const float *filter) {
    constexpr int SIDE = 2 * RADIUS + 1;
    bool aligned =
        has_aligned_rows(images.in, images.width) && has_aligned_rows(images.out, images.width);
    if (RADIUS > 1 || !aligned) // nine weights are not worth a copy
        CUDA_CHECK(cudaMemcpyToSymbolAsync(constant_weights, filter, SIDE * SIDE * sizeof *filter,
                                           0, cudaMemcpyDeviceToDevice));
    if (!aligned)
        sliding::launch<RADIUS, 1>(images);
    else if constexpr (RADIUS <= patches::MOST_RADIUS)
        patches::launch<RADIUS>(images, filter);
    else
        sliding::launch<RADIUS, 4>(images);
    CUDA_CHECK(cudaGetLastError());
}

void convolve(const float *image, float *out, int width, int height, const float *filter,
              int radius) {
    void (*const by_radius[])(Images, const float *) = {
        convolve_with<1>, convolve_with<2>, convolve_with<3>, convolve_with<4>,
        convolve_with<5>, convolve_with<6>, convolve_with<7>};
    by_radius[radius - 1]({image, out, width, height}, filter);
}
