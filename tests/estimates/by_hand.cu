// Kernels whose times can be worked out by hand. In each, the machine code differs from the PTX in
// a way that the time model has to follow. tests/cli/estimate_by_hand.sh has the sums.
constexpr int LAPS = 100000;

// ptxas unrolls this loop further than the PTX does. Each multiply-add waits for the one before.
__global__ void chain(float *out, int laps) {
    float x = out[threadIdx.x];
    for (int i = 0; i < laps; i++)
        x = x * x + 0.25f;
    out[threadIdx.x] = x;
}

// The loop is in a function of its own, which the kernel calls twice.
__device__ __noinline__ float called_chain(float x, int laps) {
    for (int i = 0; i < laps; i++)
        x = x * x + 0.25f;
    return x;
}

__global__ void calls(float *out, int laps) {
    out[threadIdx.x] = called_chain(out[threadIdx.x], laps / 2);
    out[threadIdx.x + 32] = called_chain(out[threadIdx.x + 32], laps / 2);
}

// Odd and even lanes take different loops, so the warp runs both in turn.
__global__ void both_sides(float *out, int laps) {
    float x = out[threadIdx.x];
    if (threadIdx.x % 2)
        for (int i = 0; i < laps / 2; i++)
            x = x * x + 0.25f;
    else
        for (int i = 0; i < laps / 2; i++)
            x = 0.5f - x * x;
    out[threadIdx.x] = x;
}

// The source loads a lap ahead. But ptxas moves each value to another register at the end of its
// lap, and that move waits for the load. So every lap still takes a whole trip to DRAM.
__global__ void ahead(const float *in, float *out, size_t count) {
    size_t i = threadIdx.x;
    float next = in[i];
#pragma unroll 1
    for (; i + 32 < count; i += 32) {
        float now = next;
        next = in[i + 32];
        out[i] = now + 1;
    }
    out[i] = next + 1;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, LAPS * 32 * sizeof *in);
    cudaMalloc(&out, LAPS * 32 * sizeof *out);
    cudaMemset(out, 0, 64 * sizeof *out);
    chain<<<1, 32>>>(out, LAPS);
    calls<<<1, 32>>>(out, LAPS);
    both_sides<<<1, 32>>>(out, LAPS);
    ahead<<<1, 32>>>(in, out, LAPS / 100 * 32);
    return cudaDeviceSynchronize();
}
