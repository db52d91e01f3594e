// Each block posts its sum in a mailbox, and the last block collects them all and adds them up. The
// order of the additions is fixed, so the same input always gives the same bits.
#pragma once

// A mailbox holds 0, or FULL and a float's bits. They arrive together, so no fence is needed.
// Collecting empties it for the next call.
constexpr unsigned long long FULL = 1ULL << 32;
__device__ unsigned long long mailboxes[MOST_BLOCKS];

__device__ float warp_sum(float value) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

// The lanes of warp 0 get the sum of `value` over the block.
__device__ float block_sum(float value) {
    __shared__ float s_warp_sums[THREADS / WARP];
    value = warp_sum(value);
    if (threadIdx.x % WARP == 0)
        s_warp_sums[threadIdx.x / WARP] = value;
    __syncthreads();
    return warp_sum(threadIdx.x < THREADS / WARP ? s_warp_sums[threadIdx.x] : 0);
}

__global__ void __launch_bounds__(THREADS)
    add_up(const float *__restrict__ in, float *total, int n) {
    float mine = blockIdx.x == 0 && threadIdx.x < n % 4 ? in[n - 1 - threadIdx.x] : 0;
    for_my_share((const float4 *)in, n / 4,
                 [&](float4 four) { mine += (four.x + four.y) + (four.z + four.w); });

    float ours = block_sum(mine);
    if (threadIdx.x == 0)
        atomicExch(&mailboxes[blockIdx.x], FULL | __float_as_uint(ours));
    if (blockIdx.x < gridDim.x - 1)
        return;

    unsigned long long mail = 0;
    while (threadIdx.x < gridDim.x && mail == 0)
        mail = atomicExch(&mailboxes[threadIdx.x], 0);
    __syncthreads(); // block_sum is about to use its shared memory again
    float all = block_sum(__uint_as_float((unsigned)mail));
    if (threadIdx.x == 0)
        *total = all;
}

void sum(const float *in, float *total, int n, void *, size_t) {
    add_up<<<blocks_for(n / 4), THREADS>>>(in, total, n);
    CUDA_CHECK(cudaGetLastError());
}
