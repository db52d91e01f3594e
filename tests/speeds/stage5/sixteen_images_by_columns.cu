// Only the inputs are tiled. A thread keeps one output of 16 images, and reads its column of
// weights from global memory.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

constexpr int THREADS = 64, IMAGES = 16, STEP = 16;

// Every hidden layer's inputs are a multiple of STEP, and its outputs a multiple of THREADS.
__global__ void hidden_layer(Layer layer, const float *__restrict__ in, float *__restrict__ out,
                             int batch) {
    __shared__ float s_in[IMAGES][STEP];
    int col = blockIdx.x * THREADS + threadIdx.x, first = blockIdx.y * IMAGES;
    float sums[IMAGES] = {};
    for (int start = 0; start < layer.inputs; start += STEP) {
        for (int e = threadIdx.x; e < IMAGES * STEP; e += THREADS) {
            int image = min(first + e / STEP, batch - 1);
            s_in[e / STEP][e % STEP] = in[image * layer.inputs + start + e % STEP];
        }
        __syncthreads();
#pragma unroll
        for (int p = 0; p < STEP; p++) {
            float weight = layer.weights[(start + p) * layer.outputs + col];
#pragma unroll
            for (int i = 0; i < IMAGES; i++)
                sums[i] += s_in[i][p] * weight;
        }
        __syncthreads();
    }
    for (int i = 0; i < IMAGES; i++)
        if (first + i < batch)
            out[(first + i) * layer.outputs + col] = fmaxf(sums[i] + layer.bias[col], 0);
}

// A warp for each image. Each lane takes four inputs, and shuffles add up the ten scores.
__global__ void classify(Layer layer, const float *in, float *out, int batch) {
    int image = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (image >= batch)
        return;
    float z[MLP_CLASSES] = {}, largest = -INFINITY, total = 0, mine = 0;
    for (int p = lane; p < MLP_HIDDEN2; p += 32)
        for (int d = 0; d < MLP_CLASSES; d++)
            z[d] += in[image * MLP_HIDDEN2 + p] * layer.weights[p * MLP_CLASSES + d];
    for (int d = 0; d < MLP_CLASSES; d++) {
        for (int apart = 16; apart > 0; apart /= 2)
            z[d] += __shfl_xor_sync(0xffffffff, z[d], apart);
        z[d] += layer.bias[d];
        largest = fmaxf(largest, z[d]);
    }
    for (int d = 0; d < MLP_CLASSES; d++) {
        float term = expf(z[d] - largest);
        total += term;
        if (d == lane)
            mine = term;
    }
    if (lane < MLP_CLASSES)
        out[image * MLP_CLASSES + lane] = mine / total;
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    float *hidden1 = (float *)scratch, *hidden2 = hidden1 + (size_t)batch * MLP_HIDDEN1;
    int groups = (batch + IMAGES - 1) / IMAGES;
    hidden_layer<<<dim3(MLP_HIDDEN1 / THREADS, groups), THREADS>>>(model.layers[0], images, hidden1,
                                                                   batch);
    hidden_layer<<<dim3(MLP_HIDDEN2 / THREADS, groups), THREADS>>>(model.layers[1], hidden1,
                                                                   hidden2, batch);
    classify<<<(batch + 1) / 2, 64>>>(model.layers[2], hidden2, probabilities, batch);
    CUDA_CHECK(cudaGetLastError());
}
