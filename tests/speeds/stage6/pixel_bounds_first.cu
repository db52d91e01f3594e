// A first pass finds the rectangle of pixels around each circle. A thread for each pixel then tries
// every rectangle, and shades only inside it.
// settings: PART=render SCENE=pattern
// settings: PART=render SCENE=rand10k
#include "kernel.h"

// The rectangle is a pixel too large on each side, to allow for rounding.
__global__ void find_bounds(Circles circles, int4 *bounds, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= circles.count)
        return;
    float x = circles.center[3 * i], y = circles.center[3 * i + 1], r = circles.radius[i];
    bounds[i] = make_int4((int)((x - r) * width) - 1, (int)((y - r) * height) - 1,
                          (int)((x + r) * width) + 1, (int)((y + r) * height) + 1);
}

__global__ void draw(Circles circles, const int4 *bounds, float4 *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float4 pixel = image[y * width + x];
    for (int i = 0; i < circles.count; i++) {
        int4 box = bounds[i];
        if (x >= box.x && y >= box.y && x <= box.z && y <= box.w)
            shade(circles, i, x, y, width, height, &pixel);
    }
    image[y * width + x] = pixel;
}

void render(Circles circles, float *image, int width, int height, void *scratch,
            size_t scratch_bytes) {
    find_bounds<<<(circles.count + 255) / 256, 256>>>(circles, (int4 *)scratch, width, height);
    dim3 grid((width + 7) / 8, (height + 7) / 8), block(8, 8);
    draw<<<grid, block>>>(circles, (int4 *)scratch, (float4 *)image, width, height);
    CUDA_CHECK(cudaGetLastError());
}
