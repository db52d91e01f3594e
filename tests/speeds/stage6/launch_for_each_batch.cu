// The loop over batches of 1024 circles runs on the host. Each launch reads and writes the tiles of
// 32 x 32 that its batch reaches.
// settings: PART=render SCENE=rgb
// settings: PART=render SCENE=rand100k
#include "kernel.h"

constexpr int SIDE = 32, BATCH = SIDE * SIDE;

__global__ void __launch_bounds__(BATCH)
    draw_batch(Circles circles, float4 *image, int width, int height, int base) {
    __shared__ int s_list[BATCH];
    int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    int i = base + threadIdx.y * SIDE + threadIdx.x, total;
    PixelBox box = box_of_pixels(left, top, SIDE, SIDE, width, height);
    int flag = i < circles.count && circle_reaches_box(circles, i, box);
    int place = scan_across_block(flag, &total);
    if (flag)
        s_list[place] = i;
    __syncthreads();

    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (total == 0 || x >= width || y >= height)
        return;
    float4 pixel = image[y * width + x];
    for (int j = 0; j < total; j++)
        shade(circles, s_list[j], x, y, width, height, &pixel);
    image[y * width + x] = pixel;
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    dim3 grid((width + SIDE - 1) / SIDE, (height + SIDE - 1) / SIDE), block(SIDE, SIDE);
    for (int base = 0; base < circles.count; base += BATCH)
        draw_batch<<<grid, block>>>(circles, (float4 *)image, width, height, base);
    CUDA_CHECK(cudaGetLastError());
}
