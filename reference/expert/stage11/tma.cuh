// The tensor memory accelerator (TMA) copies a whole rectangle for one instruction of one thread.
// It works out the addresses, reads zeros outside the matrix, and stores nothing there.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include "ring.cuh"

namespace hopper {

constexpr int PANEL = 64; // halves, which is the 128 bytes of all the banks

// A rectangle as TMA and wgmma lay it out. Each row keeps its 16-byte chunks in another order, just
// as in the reference's pipelined.cuh. The order follows from the address, hence the alignment.
template <int ROWS> struct alignas(1024) Panel {
    half values[ROWS][PANEL];

    __device__ half *at(unsigned row, unsigned column) {
        return &values[row][column ^ (row % 8 * 8)];
    }
};

// Describes `count` row-major matrices that lie end to end, to be copied as Panel<panel_rows>.
inline CUtensorMap describe(const half *matrices, int count, int rows, int columns,
                            int panel_rows) {
    // This function is the driver's. Asking the runtime for it spares linking with the driver.
    static PFN_cuTensorMapEncodeTiled_v12000 encode;
    if (!encode)
        CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode,
                                                    12000, cudaEnableDefault));
    cuuint64_t sizes[] = {(cuuint64_t)columns, (cuuint64_t)rows, (cuuint64_t)count};
    cuuint64_t strides[] = {sizes[0] * sizeof(half), sizes[0] * sizes[1] * sizeof(half)};
    cuuint32_t box[] = {PANEL, (cuuint32_t)panel_rows, 1}, steps[] = {1, 1, 1};
    CUtensorMap map;
    CUresult encoded =
        encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, (void *)matrices, sizes, strides, box,
               steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    CUDA_CHECK(encoded == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue);
    return map;
}

// Where a panel begins in global memory.
struct Corner {
    int matrix, top, left;
};

// Starts a copy into this block's panel. `landed` is told of each byte.
template <int ROWS>
__device__ void load(Panel<ROWS> &s_to, const CUtensorMap &map, Corner from, Barrier &landed) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(&s_to)),
                 "l"(&map), "r"(from.left), "r"(from.top), "r"(from.matrix),
                 "r"(shared_address(&landed))
                 : "memory");
}

// The same, but one read fills that panel in all BLOCKS of the cluster, and tells each one's
// barrier.
template <int BLOCKS, int ROWS>
__device__ void load_for_all(Panel<ROWS> &s_to, const CUtensorMap &map, Corner from,
                             Barrier &landed) {
    if (BLOCKS == 1)
        return load(s_to, map, from, landed);
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(&s_to)),
        "l"(&map), "r"(from.left), "r"(from.top), "r"(from.matrix), "r"(shared_address(&landed)),
        "h"((unsigned short)((1 << BLOCKS) - 1))
        : "memory");
}

// TMA sees a thread's ordinary stores to shared memory only after this.
__device__ __forceinline__ void show_to_tma() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Starts a copy out of a panel.
template <int ROWS> __device__ void store(const CUtensorMap &map, Corner to, Panel<ROWS> &s_from) {
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];\n"
                 "cp.async.bulk.commit_group;" ::"l"(&map),
                 "r"(to.left), "r"(to.top), "r"(to.matrix), "r"(shared_address(&s_from))
                 : "memory");
}

// Returns when all but this thread's newest PENDING stores have read their panels, which may then
// be used again.
template <int PENDING> __device__ __forceinline__ void await_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

} // namespace hopper
