// Tiles of 64 x 64 in blocks of 512. A thread calls shade for eight pixels of one column.
// settings: PART=render SCENE=biglittle
// settings: PART=render SCENE=micro2M
#include "kernel.h"

constexpr int SIDE = 64, PIXELS = 8, THREADS = SIDE * SIDE / PIXELS;

__global__ void __launch_bounds__(THREADS)
    draw(Circles circles, float4 *image, int width, int height) {
    __shared__ int s_list[THREADS];
    int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    int x = left + threadIdx.x, y = top + threadIdx.y * PIXELS;
    PixelBox box = box_of_pixels(left, top, SIDE, SIDE, width, height);
    float4 r_pixels[PIXELS] = {};
    for (int i = 0; i < PIXELS; i++)
        if (x < width && y + i < height)
            r_pixels[i] = image[(y + i) * width + x];

    for (int base = 0; base < circles.count; base += THREADS) {
        int circle = base + threadIdx.y * SIDE + threadIdx.x, total;
        int flag = circle < circles.count && circle_reaches_box(circles, circle, box);
        int place = scan_across_block(flag, &total);
        if (flag)
            s_list[place] = circle;
        __syncthreads();
        for (int j = 0; j < total; j++)
#pragma unroll
            for (int i = 0; i < PIXELS; i++)
                shade(circles, s_list[j], x, y + i, width, height, &r_pixels[i]);
    }
    for (int i = 0; i < PIXELS; i++)
        if (x < width && y + i < height)
            image[(y + i) * width + x] = r_pixels[i];
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    dim3 grid((width + SIDE - 1) / SIDE, (height + SIDE - 1) / SIDE);
    draw<<<grid, dim3(SIDE, SIDE / PIXELS)>>>(circles, (float4 *)image, width, height);
    CUDA_CHECK(cudaGetLastError());
}
