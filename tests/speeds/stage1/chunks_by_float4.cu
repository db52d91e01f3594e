// Each thread keeps its chunk, but moves it by float4 if the chunk's length allows that.
// settings: PART=vecadd_chunked VALUES=1000
// settings: PART=vecadd_chunked VALUES=4096
#include "kernel.h"

constexpr int THREADS = 128;

__global__ void add_chunks(const float *a, const float *b, float *c, int n, int values) {
    long long i = (long long)(blockIdx.x * THREADS + threadIdx.x) * values;
    long long end = min(i + values, (long long)n);
    if (values % 4 == 0) {
        for (; i + 4 <= end; i += 4) {
            float4 x = *(const float4 *)&a[i], y = *(const float4 *)&b[i];
            *(float4 *)&c[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
        }
    }
    for (; i < end; i++)
        c[i] = a[i] + b[i];
}

void vecadd_chunked(const float *a, const float *b, float *c, int n, int values_per_thread) {
    int threads = (n + values_per_thread - 1) / values_per_thread;
    add_chunks<<<(threads + THREADS - 1) / THREADS, THREADS>>>(a, b, c, n, values_per_thread);
    CUDA_CHECK(cudaGetLastError());
}
