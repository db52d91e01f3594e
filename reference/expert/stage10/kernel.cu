// Stage 10 in little more than the time of the inputs' copy. One stream does nothing but copy in.
// In another, kernels compute each piece and write it straight into the pinned `out`.
//
// The link's two directions are not independent: each request for input travels up among the
// results. A cudaMemcpyAsync would send those at full speed, and the requests would queue behind
// them. So a kernel takes its time, and spreads a piece's results over the whole of the next
// piece's copy:
//
//     in    x0 y0 x1 y1 x2 y2
//     back        0 0 0 1 1 1 22
#include "kernel.h"

#include "../stage4/launching.cuh"

constexpr int THREADS = 256, BLOCKS = 16;   // a few blocks are enough to fill the link
constexpr int ROUND = BLOCKS * THREADS * 4; // floats
constexpr int MOST_PIECES = 32, SMALLEST_PIECE = 16 * ROUND;

// A piece's results leave in this share of the next piece's time, so that they never fall behind.
constexpr float PACE = 0.9f;

// The simulator's source engine has no such timer, so there every wait is over at once.
__device__ long long nanoseconds() {
    long long now = 0;
#ifndef WARP_SIM
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
#endif
    return now;
}

__device__ void wait_until(long long time) {
#ifndef WARP_SIM
    for (long long left; (left = time - nanoseconds()) > 0;)
        __nanosleep(left / 2 + 1); // a sleep may take twice as long as asked
#endif
}

// Element i leaves no sooner than i * ns_for_each after the start.
__global__ void send_back(float alpha, const float *x, const float *y, float *out, int count,
                          bool aligned, float ns_for_each) {
    long long began = nanoseconds();
    for (int i = 4 * (blockIdx.x * THREADS + threadIdx.x); i < count; i += ROUND) {
        if (aligned && i + 4 <= count) {
            float4 a = *(const float4 *)&x[i], b = *(const float4 *)&y[i];
            wait_until(began + (long long)(i * ns_for_each));
            *(float4 *)&out[i] = make_float4(alpha * a.x + b.x, alpha * a.y + b.y,
                                             alpha * a.z + b.z, alpha * a.w + b.w);
        } else {
            for (int k = i; k < min(i + 4, count); k++)
                out[k] = alpha * x[k] + y[k];
        }
    }
}

static void copy_in(float *to, const float *from, int count, cudaStream_t stream) {
    CUDA_CHECK(cudaMemcpyAsync(to, from, count * sizeof(float), cudaMemcpyHostToDevice, stream));
}

static cudaEvent_t mark(cudaStream_t stream, bool is_timed) {
    cudaEvent_t event;
    CUDA_CHECK(
        cudaEventCreateWithFlags(&event, is_timed ? cudaEventDefault : cudaEventDisableTiming));
    CUDA_CHECK(cudaEventRecord(event, stream));
    return event;
}

void saxpy_streamed(float alpha, const float *x, const float *y, float *out, int n, void *scratch,
                    size_t) {
    int piece = ((n - 1) / MOST_PIECES / SMALLEST_PIECE + 1) * SMALLEST_PIECE;
    int pieces = (n - 1) / piece + 1;
    float *device_x = (float *)scratch, *device_y = device_x + ((size_t)n + 63) / 64 * 64;
    cudaStream_t inward, outward;
    cudaEvent_t halfway = nullptr, arrived[MOST_PIECES];
    CUDA_CHECK(cudaStreamCreate(&inward));
    for (int i = 0; i < pieces; i++) {
        int first = i * piece, count = min(piece, n - first);
        copy_in(device_x + first, x + first, count, inward);
        if (i == 0)
            halfway = mark(inward, true);
        copy_in(device_y + first, y + first, count, inward);
        arrived[i] = mark(inward, i == 0);
    }

    // The first piece of y shows how fast this machine's link is.
    float half_ms = 0;
    CUDA_CHECK(cudaStreamCreate(&outward));
    CUDA_CHECK(cudaEventSynchronize(arrived[0]));
    CUDA_CHECK(cudaEventElapsedTime(&half_ms, halfway, arrived[0]));
    for (int i = 0; i < pieces; i++) {
        int first = i * piece, count = min(piece, n - first);
        float next_ns = 2e6f * half_ms * min(piece, n - first - count) / piece;
        CUDA_CHECK(cudaStreamWaitEvent(outward, arrived[i]));
        send_back<<<BLOCKS, THREADS, 0, outward>>>(alpha, device_x + first, device_y + first,
                                                   out + first, count, is_aligned(out),
                                                   PACE * next_ns / count);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaEventDestroy(arrived[i]));
    }
    CUDA_CHECK(cudaEventDestroy(halfway));
    CUDA_CHECK(cudaStreamDestroy(inward));
    CUDA_CHECK(cudaStreamSynchronize(outward));
    CUDA_CHECK(cudaStreamDestroy(outward));
}
