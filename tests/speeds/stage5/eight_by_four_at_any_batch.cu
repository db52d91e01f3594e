// 8 x 4 outputs a thread in tiles of 64 x 64, at any batch. A thread for each image does the rest.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

constexpr int SIDE = 64, STEP = 16, THREADS = 128;

// The hidden layers' widths are multiples of the tiles', so only the rows need guards.
__global__ void hidden_layer(Layer layer, const float *in, float *out, int batch) {
    __shared__ float s_in[STEP][SIDE + 1], s_weights[STEP][SIDE];
    int x = threadIdx.x % 16, y = threadIdx.x / 16;
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    float r_c[8][4] = {};
    for (int start = 0; start < layer.inputs; start += STEP) {
        for (int i = 0; i < 8; i++) {
            int row = top + y + 8 * i, e = threadIdx.x + THREADS * i;
            s_in[x][y + 8 * i] = row < batch ? in[row * layer.inputs + start + x] : 0;
            s_weights[e / SIDE][e % SIDE] =
                layer.weights[(start + e / SIDE) * layer.outputs + left + e % SIDE];
        }
        __syncthreads();
#pragma unroll
        for (int p = 0; p < STEP; p++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++)
                    r_c[i][j] += s_in[p][y + 8 * i] * s_weights[p][x + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++) {
            int row = top + y + 8 * i, col = left + x + 16 * j;
            if (row < batch)
                out[row * layer.outputs + col] = fmaxf(r_c[i][j] + layer.bias[col], 0);
        }
}

// A thread for each image: the last layer and the softmax.
__global__ void classify(Layer layer, const float *in, float *out, int batch) {
    int image = blockIdx.x * blockDim.x + threadIdx.x;
    if (image >= batch)
        return;
    float z[MLP_CLASSES], largest = -INFINITY, total = 0;
    for (int d = 0; d < MLP_CLASSES; d++)
        z[d] = layer.bias[d];
    for (int p = 0; p < MLP_HIDDEN2; p++)
        for (int d = 0; d < MLP_CLASSES; d++)
            z[d] += in[image * MLP_HIDDEN2 + p] * layer.weights[p * MLP_CLASSES + d];
    for (int d = 0; d < MLP_CLASSES; d++)
        largest = fmaxf(largest, z[d]);
    for (int d = 0; d < MLP_CLASSES; d++) {
        z[d] = __expf(z[d] - largest);
        total += z[d];
    }
    for (int d = 0; d < MLP_CLASSES; d++)
        out[image * MLP_CLASSES + d] = z[d] / total;
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    float *hidden1 = (float *)scratch, *hidden2 = hidden1 + (size_t)batch * MLP_HIDDEN1;
    int tiles = (batch + SIDE - 1) / SIDE;
    hidden_layer<<<dim3(MLP_HIDDEN1 / SIDE, tiles), THREADS>>>(model.layers[0], images, hidden1,
                                                               batch);
    hidden_layer<<<dim3(MLP_HIDDEN2 / SIDE, tiles), THREADS>>>(model.layers[1], hidden1, hidden2,
                                                               batch);
    classify<<<(batch + 31) / 32, 32>>>(model.layers[2], hidden2, probabilities, batch);
    CUDA_CHECK(cudaGetLastError());
}
