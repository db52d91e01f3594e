// A block lists the discs that reach its tile of 32 x 32. Each warp then votes on that list for its
// own patch of 8 x 4 pixels, and shades only the winners.
// settings: PART=render SCENE=rand100k
// settings: PART=render SCENE=rand1M
#include "kernel.h"

constexpr int SIDE = 32, THREADS = SIDE * SIDE;

__global__ void __launch_bounds__(THREADS)
    draw(Circles circles, float4 *image, int width, int height) {
    __shared__ Disc s_discs[THREADS];
    __shared__ int s_list[THREADS];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    const int patch_x = left + warp % 4 * 8, patch_y = top + warp / 4 * 4;
    const int x = patch_x + lane % 8, y = patch_y + lane / 8;
    const bool inside = x < width && y < height;
    const PixelBox tile = box_of_pixels(left, top, SIDE, SIDE, width, height);
    const PixelBox patch = box_of_pixels(patch_x, patch_y, 8, 4, width, height);
    float4 pixel = inside ? image[y * width + x] : make_float4(0, 0, 0, 0);

    for (int base = 0; base < circles.count; base += THREADS) {
        const int i = base + threadIdx.x;
        Disc disc = {0, 0, 0}; // with no radius, it reaches nothing
        if (i < circles.count)
            disc = disc_of(circles.center, circles.radius, i);
        const int flag = disc_reaches_box(disc, tile);
        int total;
        const int place = scan_across_block(flag, &total);
        if (flag) {
            s_discs[place] = disc;
            s_list[place] = i;
        }
        __syncthreads();

        for (int first = 0; first < total; first += 32) {
            const bool near =
                first + lane < total && disc_reaches_box(s_discs[first + lane], patch);
            for (unsigned votes = __ballot_sync(0xffffffff, near); votes; votes &= votes - 1)
                shade(circles, s_list[first + __ffs(votes) - 1], x, y, width, height, &pixel);
        }
    }
    if (inside)
        image[y * width + x] = pixel;
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    dim3 grid((width + SIDE - 1) / SIDE, (height + SIDE - 1) / SIDE);
    draw<<<grid, THREADS>>>(circles, (float4 *)image, width, height);
    CUDA_CHECK(cudaGetLastError());
}
