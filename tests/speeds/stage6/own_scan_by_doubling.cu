// Tiles of 32 x 16. The list comes from the kernel's own scan, by doubling in shared memory.
// settings: PART=render SCENE=rand100k
// settings: PART=render SCENE=rand1M
#include "kernel.h"

constexpr int COLUMNS = 32, ROWS = 16, THREADS = COLUMNS * ROWS;

__global__ void __launch_bounds__(THREADS)
    draw(Circles circles, float4 *image, int width, int height) {
    __shared__ int s_sums[THREADS], s_list[THREADS];
    int t = threadIdx.x, left = blockIdx.x * COLUMNS, top = blockIdx.y * ROWS;
    int x = left + t % COLUMNS, y = top + t / COLUMNS;
    bool inside = x < width && y < height;
    PixelBox box = box_of_pixels(left, top, COLUMNS, ROWS, width, height);
    float4 pixel = inside ? image[y * width + x] : make_float4(0, 0, 0, 0);

    for (int base = 0; base < circles.count; base += THREADS) {
        int flag = base + t < circles.count && circle_reaches_box(circles, base + t, box);
        s_sums[t] = flag;
        __syncthreads();
        for (int d = 1; d < THREADS; d *= 2) {
            int from_left = t >= d ? s_sums[t - d] : 0;
            __syncthreads();
            s_sums[t] += from_left;
            __syncthreads();
        }
        int total = s_sums[THREADS - 1];
        if (flag)
            s_list[s_sums[t] - 1] = base + t;
        __syncthreads();
        if (inside)
            for (int j = 0; j < total; j++)
                shade(circles, s_list[j], x, y, width, height, &pixel);
    }
    if (inside)
        image[y * width + x] = pixel;
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    dim3 grid((width + COLUMNS - 1) / COLUMNS, (height + ROWS - 1) / ROWS);
    draw<<<grid, THREADS>>>(circles, (float4 *)image, width, height);
    CUDA_CHECK(cudaGetLastError());
}
