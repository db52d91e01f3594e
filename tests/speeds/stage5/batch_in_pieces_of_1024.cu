// Takes the batch in pieces of 1024 images. Each piece has four launches, with a thread for each
// output and no tiles.
// settings: PART=mlp_forward BATCH=32
// settings: PART=mlp_forward BATCH=10000
#include "kernel.h"

constexpr int PIECE = 1024;

__global__ void apply(Layer layer, const float *in, float *out, int rows, float least) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= layer.outputs)
        return;
    float sum = 0;
    for (int p = 0; p < layer.inputs; p++)
        sum += in[row * layer.inputs + p] * layer.weights[p * layer.outputs + col];
    out[row * layer.outputs + col] = fmaxf(sum + layer.bias[col], least);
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

static void run_layer(Layer layer, const float *in, float *out, int rows, bool relu) {
    dim3 grid((layer.outputs + 31) / 32, (rows + 3) / 4), block(32, 4);
    apply<<<grid, block>>>(layer, in, out, rows, relu ? 0 : -INFINITY);
}

void mlp_forward(Mlp model, const float *images, int batch, float *probabilities, void *scratch,
                 size_t scratch_bytes) {
    int most = min(batch, PIECE);
    float *hidden1 = (float *)scratch, *hidden2 = hidden1 + most * MLP_HIDDEN1;
    float *scores = hidden2 + most * MLP_HIDDEN2;
    for (int first = 0; first < batch; first += PIECE) {
        int rows = min(PIECE, batch - first);
        run_layer(model.layers[0], images + first * MLP_PIXELS, hidden1, rows, true);
        run_layer(model.layers[1], hidden1, hidden2, rows, true);
        run_layer(model.layers[2], hidden2, scores, rows, false);
        softmax<<<(rows + 63) / 64, 64>>>(scores, probabilities + first * MLP_CLASSES, rows);
    }
    CUDA_CHECK(cudaGetLastError());
}
