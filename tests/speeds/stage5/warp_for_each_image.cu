// The whole network in one launch. A warp takes one image, and each lane keeps several outputs.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

constexpr int WARPS = 4;

template <int INPUTS, int OUTPUTS>
__device__ void hidden_layer(Layer layer, const float *in, float *out) {
    int lane = threadIdx.x;
    float sums[OUTPUTS / 32] = {};
    for (int p = 0; p < INPUTS; p++) {
        float input = in[p];
#pragma unroll
        for (int j = 0; j < OUTPUTS / 32; j++)
            sums[j] += input * layer.weights[p * OUTPUTS + 32 * j + lane];
    }
#pragma unroll
    for (int j = 0; j < OUTPUTS / 32; j++)
        out[32 * j + lane] = fmaxf(sums[j] + layer.bias[32 * j + lane], 0);
    __syncwarp();
}

__global__ void forward(Mlp model, const float *images, float *out, int batch) {
    __shared__ float s_first[WARPS][MLP_HIDDEN1], s_second[WARPS][MLP_HIDDEN2];
    int lane = threadIdx.x, warp = threadIdx.y, image = blockIdx.x * WARPS + warp;
    if (image >= batch)
        return;
    hidden_layer<MLP_PIXELS, MLP_HIDDEN1>(model.layers[0], images + image * MLP_PIXELS,
                                          s_first[warp]);
    hidden_layer<MLP_HIDDEN1, MLP_HIDDEN2>(model.layers[1], s_first[warp], s_second[warp]);

    float score = -INFINITY;
    if (lane < MLP_CLASSES) {
        score = 0;
        for (int p = 0; p < MLP_HIDDEN2; p++)
            score += s_second[warp][p] * model.layers[2].weights[p * MLP_CLASSES + lane];
        score += model.layers[2].bias[lane];
    }
    float largest = score;
    for (int d = 16; d > 0; d /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, d));
    float term = expf(score - largest), total = term;
    for (int d = 16; d > 0; d /= 2)
        total += __shfl_xor_sync(0xffffffff, total, d);
    if (lane < MLP_CLASSES)
        out[image * MLP_CLASSES + lane] = term / total;
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    forward<<<(batch + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(model, images, probabilities, batch);
    CUDA_CHECK(cudaGetLastError());
}
