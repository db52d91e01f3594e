// Fetches the next tiles into registers, but keeps one shared set and both barriers. Tiles of c are
// 64 x 32, with eight outputs a thread.
// settings: PART=gemm_double_buffer N=1024
// settings: PART=gemm_double_buffer N=4096
#include "kernel.h"

constexpr int ROWS = 64, SIDE = 32, BLOCK_ROWS = 8;
constexpr int OUTPUTS = ROWS / BLOCK_ROWS, FROM_B = SIDE / BLOCK_ROWS;

__device__ float element(const float *matrix, int row, int col, int rows, int cols) {
    return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void __launch_bounds__(SIDE *BLOCK_ROWS)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float s_a[ROWS][SIDE], s_b[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * ROWS + y, col = blockIdx.x * SIDE + x;
    float r_a[OUTPUTS], r_b[FROM_B], r_c[OUTPUTS] = {};
    auto fetch = [&](int start) {
        for (int i = 0; i < OUTPUTS; i++)
            r_a[i] = element(a, row + i * BLOCK_ROWS, start + x, m, k);
        for (int i = 0; i < FROM_B; i++)
            r_b[i] = element(b, start + y + i * BLOCK_ROWS, col, k, n);
    };

    fetch(0);
    for (int start = 0; start < k; start += SIDE) {
        for (int i = 0; i < OUTPUTS; i++)
            s_a[y + i * BLOCK_ROWS][x] = r_a[i];
        for (int i = 0; i < FROM_B; i++)
            s_b[y + i * BLOCK_ROWS][x] = r_b[i];
        __syncthreads();
        if (start + SIDE < k)
            fetch(start + SIDE);
#pragma unroll
        for (int p = 0; p < SIDE; p++) {
            float from_b = s_b[p][x];
#pragma unroll
            for (int i = 0; i < OUTPUTS; i++)
                r_c[i] += s_a[y + i * BLOCK_ROWS][p] * from_b;
        }
        __syncthreads();
    }
    for (int i = 0; i < OUTPUTS; i++)
        if (row + i * BLOCK_ROWS < m && col < n)
            c[(row + i * BLOCK_ROWS) * n + col] = r_c[i];
}

void gemm_double_buffer(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid(tile_count(n, SIDE), tile_count(m, ROWS));
    multiply<<<grid, dim3(SIDE, BLOCK_ROWS)>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
