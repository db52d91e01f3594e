// A tile is a strip of 256 pixels in one row. Its list holds indices, and comes from a scan.
// settings: PART=render SCENE=pattern
// settings: PART=render SCENE=rand10k
#include "kernel.h"

constexpr int THREADS = 256;

__global__ void draw(Circles circles, float4 *image, int width, int height) {
    __shared__ int s_list[THREADS];
    int left = blockIdx.x * THREADS, x = left + threadIdx.x, y = blockIdx.y;
    PixelBox box = box_of_pixels(left, y, THREADS, 1, width, height);
    float4 pixel = make_float4(0, 0, 0, 0);
    if (x < width)
        pixel = image[y * width + x];

    for (int base = 0; base < circles.count; base += THREADS) {
        int i = base + threadIdx.x, flag = 0, total;
        if (i < circles.count)
            flag = circle_reaches_box(circles, i, box);
        int place = scan_across_block(flag, &total);
        if (flag)
            s_list[place] = i;
        __syncthreads();
        for (int j = 0; j < total; j++)
            shade(circles, s_list[j], x, y, width, height, &pixel);
        __syncthreads();
    }
    if (x < width)
        image[y * width + x] = pixel;
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    draw<<<dim3((width + THREADS - 1) / THREADS, height), THREADS>>>(circles, (float4 *)image,
                                                                     width, height);
    CUDA_CHECK(cudaGetLastError());
}
