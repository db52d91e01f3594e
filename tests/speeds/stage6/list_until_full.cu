// Tiles of 32 x 16, with two pixels a thread. Ballots append discs and inks to a list, which is
// drawn only when another batch might not fit.
// settings: PART=render SCENE=snowsingle
// settings: PART=render SCENE=micro2M
#include "kernel.h"

constexpr int COLUMNS = 32, WARPS = 8, ROWS = 2 * WARPS, THREADS = 32 * WARPS, ROOM = 2 * THREADS;

__device__ Rgba blend(Disc disc, Rgba ink, bool snow, float x, float y, Rgba pixel) {
    float distance2 = disc_distance2(disc, x, y);
    if (distance2 >= disc.radius2)
        return pixel;
    return ink_over(ink, snow ? flake_strength(distance2, 1.0F / disc.radius2) : 1.0F, pixel);
}

__global__ void draw(Circles circles, Rgba *image, int width, int height) {
    __shared__ Disc s_discs[ROOM];
    __shared__ Rgba s_inks[ROOM];
    __shared__ int s_counts[WARPS];
    int lane = threadIdx.x, warp = threadIdx.y, listed = 0;
    int left = blockIdx.x * COLUMNS, top = blockIdx.y * ROWS, x = left + lane, y = top + 2 * warp;
    PixelBox box = box_of_pixels(left, top, COLUMNS, ROWS, width, height);
    float at_x = middle_of_pixel(x, width), at_y[2];
    Rgba r_pixels[2] = {};
    for (int row = 0; row < 2; row++) {
        at_y[row] = middle_of_pixel(y + row, height);
        if (x < width && y + row < height)
            r_pixels[row] = image[(y + row) * width + x];
    }

    for (int base = 0; base < circles.count; base += THREADS) {
        int i = base + 32 * warp + lane;
        Disc disc = disc_of(circles.center, circles.radius, min(i, circles.count - 1));
        bool hit = i < circles.count && disc_reaches_box(disc, box);
        unsigned votes = __ballot_sync(0xffffffff, hit);
        if (lane == 0)
            s_counts[warp] = __popc(votes);
        __syncthreads();

        int place = listed + __popc(votes & ((1U << lane) - 1));
        for (int w = 0; w < WARPS; w++) {
            place += w < warp ? s_counts[w] : 0;
            listed += s_counts[w];
        }
        if (hit) {
            float4 color = ((const float4 *)circles.color)[i];
            s_discs[place] = disc;
            s_inks[place] = ink_of(color.x, color.y, color.z, color.w);
        }
        __syncthreads();

        if (listed + THREADS > ROOM || base + THREADS >= circles.count) {
            for (int j = 0; j < listed; j++)
                for (int row = 0; row < 2; row++)
                    r_pixels[row] =
                        blend(s_discs[j], s_inks[j], circles.snow, at_x, at_y[row], r_pixels[row]);
            listed = 0;
        }
    }
    for (int row = 0; row < 2; row++)
        if (x < width && y + row < height)
            image[(y + row) * width + x] = r_pixels[row];
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    dim3 grid((width + COLUMNS - 1) / COLUMNS, (height + ROWS - 1) / ROWS);
    draw<<<grid, dim3(32, WARPS)>>>(circles, (Rgba *)image, width, height);
    CUDA_CHECK(cudaGetLastError());
}
