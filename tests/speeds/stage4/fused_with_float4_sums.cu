// A thread keeps two float4s of sums, in tiles of 32 x 64. The tile of a is not transposed.
// settings: PART=gemm_fused N=1024
// settings: PART=gemm_fused N=2048
#include "kernel.h"

constexpr int ROWS = 32, COLS = 64, STEP = 16;

// Four floats of one row, with zeros for those outside the matrix.
__device__ float4 load_four(const float *matrix, int row, int col, int rows, int cols) {
    if (row >= rows || col >= cols)
        return make_float4(0, 0, 0, 0);
    const float *at = matrix + row * cols + col;
    if (cols % 4 == 0)
        return *(const float4 *)at;
    return make_float4(at[0], col + 1 < cols ? at[1] : 0, col + 2 < cols ? at[2] : 0,
                       col + 3 < cols ? at[3] : 0);
}

__global__ void layer(const float *a, const float *b, const float *bias, float *c, int m, int n,
                      int k) {
    __shared__ float s_a[ROWS][STEP];
    __shared__ float4 s_b[STEP][COLS / 4];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * ROWS + 2 * y, col = blockIdx.x * COLS + 4 * x;
    float4 sums[2] = {};

    for (int start = 0; start < k; start += STEP) {
        for (int i = 0; i < 2; i++)
            s_a[2 * y + i][x] = row + i < m && start + x < k ? a[(row + i) * k + start + x] : 0;
        s_b[y][x] = load_four(b, start + y, col, k, n);
        __syncthreads();
        for (int p = 0; p < STEP; p++) {
            float4 from_b = s_b[p][x];
            for (int i = 0; i < 2; i++) {
                float from_a = s_a[2 * y + i][p];
                sums[i].x += from_a * from_b.x;
                sums[i].y += from_a * from_b.y;
                sums[i].z += from_a * from_b.z;
                sums[i].w += from_a * from_b.w;
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 2; i++) {
        float four[4] = {sums[i].x, sums[i].y, sums[i].z, sums[i].w};
        for (int j = 0; j < 4; j++)
            if (row + i < m && col + j < n)
                c[(row + i) * n + col + j] = fmaxf(0, four[j] + bias[col + j]);
    }
}

void gemm_fused(const float *a, const float *b, const float *bias, float *c, int m, int n, int k) {
    layer<<<dim3(tile_count(n, COLS), tile_count(m, ROWS)), dim3(16, 16)>>>(a, b, bias, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
