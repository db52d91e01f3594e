// A launch for each layer. A block copies one image's inputs to shared memory, and has a thread for
// each output. The last layer's blocks have only ten threads.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

template <bool LAST> __global__ void apply(Layer layer, const float *in, float *out) {
    __shared__ float s_in[MLP_PIXELS], s_scores[MLP_CLASSES];
    int image = blockIdx.x, col = threadIdx.x;
    for (int p = col; p < layer.inputs; p += blockDim.x)
        s_in[p] = in[image * layer.inputs + p];
    __syncthreads();

    float sum = layer.bias[col];
    for (int p = 0; p < layer.inputs; p++)
        sum += s_in[p] * layer.weights[p * layer.outputs + col];
    if (!LAST) {
        out[image * layer.outputs + col] = fmaxf(sum, 0);
        return;
    }

    s_scores[col] = sum;
    __syncthreads();
    float largest = sum, total = 0;
    for (int d = 0; d < MLP_CLASSES; d++)
        largest = fmaxf(largest, s_scores[d]);
    for (int d = 0; d < MLP_CLASSES; d++)
        total += expf(s_scores[d] - largest);
    out[image * MLP_CLASSES + col] = expf(sum - largest) / total;
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    float *hidden1 = (float *)scratch, *hidden2 = hidden1 + (size_t)batch * MLP_HIDDEN1;
    apply<false><<<batch, MLP_HIDDEN1>>>(model.layers[0], images, hidden1);
    apply<false><<<batch, MLP_HIDDEN2>>>(model.layers[1], hidden1, hidden2);
    apply<true><<<batch, MLP_CLASSES>>>(model.layers[2], hidden2, probabilities);
    CUDA_CHECK(cudaGetLastError());
}
