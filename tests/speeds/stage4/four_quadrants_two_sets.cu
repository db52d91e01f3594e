// Tiles of 128 x 128 with a double buffer. A thread owns a square of 4 x 4 in each quarter of the
// tile, and reads its operands by float4.
// settings: PART=gemm_vector N=2048
// settings: PART=gemm_vector N=4096
#include "kernel.h"

constexpr int SIDE = 128, HALF = 64, STEP = 8, THREADS = 256;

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

__global__ void __launch_bounds__(THREADS, 2)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ __align__(16) float s_a[2][STEP][SIDE + 4], s_b[2][STEP][SIDE];
    const int t = threadIdx.x, top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    const int a_row = t / 2, a_col = t % 2 * 4, b_row = t / 32, b_col = t % 32 * 4;
    const int x = t % 16 * 4, y = t / 16 * 4;
    float r_c[8][8] = {};

    float4 next_a = load_four(a, top + a_row, a_col, m, k);
    float4 next_b = load_four(b, b_row, left + b_col, k, n);
    for (int start = 0, set = 0; start < k; start += STEP, set ^= 1) {
        s_a[set][a_col][a_row] = next_a.x;
        s_a[set][a_col + 1][a_row] = next_a.y;
        s_a[set][a_col + 2][a_row] = next_a.z;
        s_a[set][a_col + 3][a_row] = next_a.w;
        *(float4 *)&s_b[set][b_row][b_col] = next_b;
        __syncthreads();
        next_a = load_four(a, top + a_row, start + STEP + a_col, m, k);
        next_b = load_four(b, start + STEP + b_row, left + b_col, k, n);
#pragma unroll
        for (int p = 0; p < STEP; p++) {
            float4 a0 = *(float4 *)&s_a[set][p][y], a1 = *(float4 *)&s_a[set][p][y + HALF];
            float4 b0 = *(float4 *)&s_b[set][p][x], b1 = *(float4 *)&s_b[set][p][x + HALF];
            float r_a[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
            float r_b[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
            for (int i = 0; i < 8; i++)
#pragma unroll
                for (int j = 0; j < 8; j++)
                    r_c[i][j] += r_a[i] * r_b[j];
        }
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int row = top + y + i / 4 * HALF + i % 4, col = left + x + j / 4 * HALF + j % 4;
            if (row < m && col < n)
                c[row * n + col] = r_c[i][j];
        }
}

void gemm_vector(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<dim3(tile_count(n, SIDE), tile_count(m, SIDE)), THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
