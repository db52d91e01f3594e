// Calls gemm_tiled for the hidden layers, each followed by a float4 kernel for the bias and ReLU.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

extern "C" void gemm_tiled(const float *a, const float *b, float *c, int m, int n, int k);

__global__ void bias_relu(float4 *values, const float4 *bias, int quads_in_row, int quads) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads)
        return;
    float4 v = values[i], add = bias[i % quads_in_row];
    values[i] = make_float4(fmaxf(v.x + add.x, 0), fmaxf(v.y + add.y, 0), fmaxf(v.z + add.z, 0),
                            fmaxf(v.w + add.w, 0));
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

static void hidden_layer(Layer layer, const float *in, float *out, int batch) {
    int quads = batch * layer.outputs / 4;
    gemm_tiled(in, layer.weights, out, batch, layer.outputs, layer.inputs);
    bias_relu<<<(quads + 255) / 256, 256>>>((float4 *)out, (const float4 *)layer.bias,
                                            layer.outputs / 4, quads);
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    float *hidden1 = (float *)scratch, *hidden2 = hidden1 + (size_t)batch * MLP_HIDDEN1;
    hidden_layer(model.layers[0], images, hidden1, batch);
    hidden_layer(model.layers[1], hidden1, hidden2, batch);
    classify<<<(batch + 127) / 128, 128>>>(model.layers[2], hidden2, probabilities, batch);
    CUDA_CHECK(cudaGetLastError());
}
