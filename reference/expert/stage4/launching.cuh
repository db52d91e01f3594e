// What the experts' host code asks before it chooses a kernel and a grid.
#pragma once

// The runtime is asked only on the first call.
static inline int sm_count() {
    static int count;
    if (count == 0) {
        int device = 0;
        CUDA_CHECK(cudaGetDevice(&device));
        CUDA_CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    }
    return count;
}

// Whether it lies on a 16-byte boundary, as a float4 must.
static inline bool is_aligned(const float *pointer) {
    return (uintptr_t)pointer % sizeof(float4) == 0;
}

static inline bool has_aligned_rows(const float *matrix, int columns) {
    return columns % 4 == 0 && is_aligned(matrix);
}
