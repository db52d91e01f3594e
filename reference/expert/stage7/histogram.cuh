// A block keeps 32 copies of the bins, one for each lane, and each copy lies wholly in one bank:
//
//               bank 0   bank 1   ...
//     bin 0     lane 0   lane 1
//     bin 1     lane 0   lane 1
//
// So a warp's atomic takes one pass whatever the bytes are. With one copy, random bytes take 3.
#pragma once

constexpr int BINS = 256;

__global__ void __launch_bounds__(THREADS)
    count_bytes(const unsigned char *__restrict__ in, int *bins, int n) {
    __shared__ int s_bins[BINS][WARP];
    int lane = threadIdx.x % WARP;
    for (int bin = threadIdx.x / WARP; bin < BINS; bin += THREADS / WARP)
        s_bins[bin][lane] = 0;
    __syncthreads();

    for_my_share((const uint4 *)in, n / 16, [&](uint4 sixteen) {
        const unsigned words[] = {sixteen.x, sixteen.y, sixteen.z, sixteen.w};
#pragma unroll
        for (int i = 0; i < 16; i++)
            atomicAdd(&s_bins[words[i / 4] >> i % 4 * 8 & 0xff][lane], 1);
    });
    if (blockIdx.x == 0 && threadIdx.x < n % 16)
        atomicAdd(&s_bins[in[n - 1 - threadIdx.x]][lane], 1);
    __syncthreads();

    // A thread adds up one bin. Each lane starts at another copy, and so in another bank.
    if (threadIdx.x < BINS) {
        int count = 0;
        for (int copy = 0; copy < WARP; copy++)
            count += s_bins[threadIdx.x][copy ^ lane];
        atomicAdd(&bins[threadIdx.x], count);
    }
}

void histogram(const unsigned char *in, int *bins, int n, void *, size_t) {
    CUDA_CHECK(cudaMemsetAsync(bins, 0, BINS * sizeof *bins));
    count_bytes<<<blocks_for(n / 16), THREADS>>>(in, bins, n);
    CUDA_CHECK(cudaGetLastError());
}
