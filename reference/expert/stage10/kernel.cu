// Stage 10 with no copies at all. A kernel can read and write pinned host memory itself, so one
// launch pulls x and y over the link and pushes the sums back, 16 bytes at a time.
//
// The two directions are not independent: each request for input travels up the link, among the
// results. A cudaMemcpyAsync sends results at full speed, and the requests then queue behind them.
// Here one result goes up for every two inputs that come down, so that way is never full.
#include "kernel.h"

#include "../stage4/launching.cuh"

constexpr int THREADS = 256;

__device__ float combine(float alpha, float x, float y) {
    return alpha * x + y;
}

__device__ float4 combine(float alpha, float4 x, float4 y) {
    return make_float4(alpha * x.x + y.x, alpha * x.y + y.y, alpha * x.z + y.z, alpha * x.w + y.w);
}

template <class Value>
__global__ void saxpy_over_link(float alpha, const Value *x, const Value *y, Value *out,
                                int count) {
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS)
        out[i] = combine(alpha, x[i], y[i]);
}

// A block for each SM keeps far more bytes on their way than the link holds.
template <class Value>
static void launch(float alpha, const float *x, const float *y, float *out, int count) {
    if (count > 0)
        saxpy_over_link<<<min((count - 1) / THREADS + 1, sm_count()), THREADS>>>(
            alpha, (const Value *)x, (const Value *)y, (Value *)out, count);
}

void saxpy_streamed(float alpha, const float *x, const float *y, float *out, int n, void *,
                    size_t) {
    bool aligned = is_aligned(x) && is_aligned(y) && is_aligned(out);
    int fours = aligned ? n / 4 : 0, rest = 4 * fours;
    launch<float4>(alpha, x, y, out, fours);
    launch<float>(alpha, x + rest, y + rest, out + rest, n - rest);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}
