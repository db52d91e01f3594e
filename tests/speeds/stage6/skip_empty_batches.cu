// Tiles of 16 x 8 with a byte for each flag. A batch that has no flag set is skipped whole.
// settings: PART=render SCENE=rand10k
// settings: PART=render SCENE=snowsingle
#include "kernel.h"

constexpr int COLUMNS = 16, ROWS = 8, THREADS = COLUMNS * ROWS;

__global__ void draw(Circles circles, float4 *image, int width, int height) {
    __shared__ bool s_reaches[THREADS];
    int left = blockIdx.x * COLUMNS, top = blockIdx.y * ROWS;
    int x = left + threadIdx.x, y = top + threadIdx.y, t = threadIdx.y * COLUMNS + threadIdx.x;
    bool inside = x < width && y < height;
    PixelBox box = box_of_pixels(left, top, COLUMNS, ROWS, width, height);
    float4 pixel = inside ? image[y * width + x] : make_float4(0, 0, 0, 0);

    for (int base = 0; base < circles.count; base += THREADS) {
        bool reaches = base + t < circles.count && circle_reaches_box(circles, base + t, box);
        s_reaches[t] = reaches;
        if (!__syncthreads_or(reaches))
            continue;
        for (int j = 0; j < THREADS; j++)
            if (s_reaches[j])
                shade(circles, base + j, x, y, width, height, &pixel);
        __syncthreads();
    }
    if (inside)
        image[y * width + x] = pixel;
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    dim3 grid((width + COLUMNS - 1) / COLUMNS, (height + ROWS - 1) / ROWS);
    draw<<<grid, dim3(COLUMNS, ROWS)>>>(circles, (float4 *)image, width, height);
    CUDA_CHECK(cudaGetLastError());
}
