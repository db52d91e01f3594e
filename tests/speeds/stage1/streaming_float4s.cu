// Batches of four float4s, with the loads and stores that are meant for data used only once.
// settings: PART=vecadd_coalesced VALUES=1024
// settings: PART=vecadd_coalesced VALUES=8192
#include "kernel.h"

constexpr int THREADS = 128, BATCH = 4;

__global__ void add_quads(const float4 *a, const float4 *b, float4 *c, int quads, int per_block) {
    int start = blockIdx.x * per_block, end = min(start + per_block, quads);
    for (int base = start + threadIdx.x; base < end; base += BATCH * THREADS) {
        float4 r_a[BATCH], r_b[BATCH];
        for (int j = 0; j < BATCH; j++)
            if (base + j * THREADS < end) {
                r_a[j] = __ldcs(&a[base + j * THREADS]);
                r_b[j] = __ldcs(&b[base + j * THREADS]);
            }
        for (int j = 0; j < BATCH; j++)
            if (base + j * THREADS < end)
                __stcs(&c[base + j * THREADS],
                       make_float4(r_a[j].x + r_b[j].x, r_a[j].y + r_b[j].y, r_a[j].z + r_b[j].z,
                                   r_a[j].w + r_b[j].w));
    }
}

__global__ void add_rest(const float *a, const float *b, float *c, int first) {
    int i = first + threadIdx.x;
    c[i] = a[i] + b[i];
}

void vecadd_coalesced(const float *a, const float *b, float *c, int n, int values_per_thread) {
    int quads = n / 4, per_block = THREADS * ((values_per_thread + 3) / 4);
    if (quads > 0)
        add_quads<<<(quads + per_block - 1) / per_block, THREADS>>>(
            (const float4 *)a, (const float4 *)b, (float4 *)c, quads, per_block);
    if (n % 4 != 0)
        add_rest<<<1, n % 4>>>(a, b, c, 4 * quads);
    CUDA_CHECK(cudaGetLastError());
}
