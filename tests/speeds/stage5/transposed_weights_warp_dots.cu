// Transposes each layer's weights into scratch. A warp then computes one output as a dot product.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

constexpr int THREADS = 256;

__global__ void transpose(Layer layer, float *columns) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < layer.inputs * layer.outputs)
        columns[i % layer.outputs * layer.inputs + i / layer.outputs] = layer.weights[i];
}

__global__ void dots(Layer layer, const float *columns, const float *in, float *out, int batch,
                     bool relu) {
    int output = blockIdx.x * (THREADS / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
    int image = output / layer.outputs, col = output % layer.outputs;
    if (image >= batch)
        return;
    float sum = 0;
    for (int p = lane; p < layer.inputs; p += 32)
        sum += in[image * layer.inputs + p] * columns[col * layer.inputs + p];
    for (int d = 16; d > 0; d /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, d);
    if (lane == 0) {
        sum += layer.bias[col];
        out[output] = relu ? fmaxf(sum, 0) : sum;
    }
}

__global__ void softmax(const float *scores, float *out, int batch) {
    int image = blockIdx.x * blockDim.x + threadIdx.x;
    if (image >= batch)
        return;
    const float *z = scores + image * MLP_CLASSES;
    float largest = z[0], total = 0;
    for (int d = 1; d < MLP_CLASSES; d++)
        largest = fmaxf(largest, z[d]);
    for (int d = 0; d < MLP_CLASSES; d++)
        total += expf(z[d] - largest);
    for (int d = 0; d < MLP_CLASSES; d++)
        out[image * MLP_CLASSES + d] = expf(z[d] - largest) / total;
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    float *columns = (float *)scratch, *out = columns + MLP_PIXELS * MLP_HIDDEN1;
    const float *in = images;
    for (int i = 0; i < 3; i++) {
        Layer layer = model.layers[i];
        int weights = layer.inputs * layer.outputs, outputs = batch * layer.outputs;
        transpose<<<(weights + THREADS - 1) / THREADS, THREADS>>>(layer, columns);
        dots<<<(outputs + 7) / 8, THREADS>>>(layer, columns, in, out, batch, i < 2);
        in = out;
        out += outputs;
    }
    softmax<<<(batch + THREADS - 1) / THREADS, THREADS>>>(in, probabilities, batch);
    CUDA_CHECK(cudaGetLastError());
}
