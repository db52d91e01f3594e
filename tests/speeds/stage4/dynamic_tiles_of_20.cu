// Tiles of 20 x 20 in dynamic shared memory. The kernel learns their side only from blockDim.
// settings: PART=gemm_tiled N=1024
// settings: PART=gemm_tiled N=4096
#include "kernel.h"

constexpr int SIDE = 20;

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    extern __shared__ float s_tiles[];
    int side = blockDim.x, x = threadIdx.x, y = threadIdx.y;
    float *s_a = s_tiles, *s_b = s_tiles + side * side;
    int row = blockIdx.y * side + y, col = blockIdx.x * side + x;
    float sum = 0;
    for (int start = 0; start < k; start += side) {
        s_a[y * side + x] = row < m && start + x < k ? a[row * k + start + x] : 0;
        s_b[y * side + x] = col < n && start + y < k ? b[(start + y) * n + col] : 0;
        __syncthreads();
        for (int p = 0; p < side; p++)
            sum += s_a[y * side + p] * s_b[p * side + x];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

void gemm_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid(tile_count(n, SIDE), tile_count(m, SIDE)), block(SIDE, SIDE);
    multiply<<<grid, block, 2 * SIDE * SIDE * sizeof(float)>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
