// Calls gemm_fused for a large batch. For a small one, blocks of 32 x 32 split each sum into 32
// slices, and add them in a tree.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

extern "C" void gemm_fused(const float *a, const float *b, const float *bias, float *c, int m,
                           int n, int k);

constexpr int SLICES = 32, SMALL_BATCH = 48;

__global__ void split_layer(Layer layer, const float *in, float *out) {
    __shared__ float s_sums[SLICES][32];
    int x = threadIdx.x, y = threadIdx.y, image = blockIdx.y, col = blockIdx.x * 32 + x;
    float sum = 0;
    for (int p = y; p < layer.inputs; p += SLICES)
        sum += in[image * layer.inputs + p] * layer.weights[p * layer.outputs + col];
    s_sums[y][x] = sum;
    for (int half = SLICES / 2; half > 0; half /= 2) {
        __syncthreads();
        if (y < half)
            s_sums[y][x] += s_sums[y + half][x];
    }
    if (y == 0)
        out[image * layer.outputs + col] = fmaxf(s_sums[0][x] + layer.bias[col], 0);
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

static void hidden_layer(Layer layer, const float *in, float *out, int batch) {
    if (batch <= SMALL_BATCH)
        split_layer<<<dim3(layer.outputs / 32, batch), dim3(32, SLICES)>>>(layer, in, out);
    else
        gemm_fused(in, layer.weights, layer.bias, out, batch, layer.outputs, layer.inputs);
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    float *hidden1 = (float *)scratch, *hidden2 = hidden1 + (size_t)batch * MLP_HIDDEN1;
    hidden_layer(model.layers[0], images, hidden1, batch);
    hidden_layer(model.layers[1], hidden1, hidden2, batch);
    classify<<<(batch + 7) / 8, 256>>>(model.layers[2], hidden2, probabilities, batch);
    CUDA_CHECK(cudaGetLastError());
}
