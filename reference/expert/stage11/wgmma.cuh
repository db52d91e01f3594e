// wgmma: a *warpgroup* of four warps multiplies 64 x 16 by 16 x N, for N of 64, 128 or 256. The
// tensor cores read shared memory themselves, and work while the warps go on with other things.
//
// Each warp has 16 of the 64 rows. A lane has N / 2 sums: sums[4j] to sums[4j + 3] are its share of
// columns 8j to 8j + 7, just as with mma.sync in common/tensor_cores.cuh.
#pragma once

#include "tma.cuh"

namespace hopper {

constexpr int WARPGROUP = 4 * WARP;

// All lanes have the same value. The shuffle tells the compiler so, and it then keeps the addresses
// that depend on it in the uniform registers that wgmma reads.
__device__ __forceinline__ int my_warp() {
    return __shfl_sync(0xffffffff, threadIdx.x / WARP, 0);
}

__device__ __forceinline__ int my_warpgroup() {
    return __shfl_sync(0xffffffff, threadIdx.x / WARPGROUP, 0);
}

// A block's warpgroups start with equal shares of the registers. A producer needs few, so it gives
// the rest to the two consumers: 24 + 240 + 240 for each of 128 lanes is nearly all 65,536.
__device__ __forceinline__ void give_up_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
}

__device__ __forceinline__ void take_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
}

// How wgmma is told of an operand that begins at [row][column] of a row of panels. `row` is a
// multiple of 8. The fields count in units of 16 bytes.
template <int ROWS> __device__ uint64_t operand(Panel<ROWS> *s_panels, int row, int column) {
    constexpr uint64_t NEXT_PANEL = sizeof(Panel<ROWS>) / 16, NEXT_8_ROWS = sizeof(Panel<8>) / 16;
    constexpr uint64_t SWIZZLE_OF_128_BYTES = 1;
    unsigned first = shared_address(s_panels) / 16 % (1 << 14);
    unsigned offset = ((column / PANEL * ROWS + row) * PANEL + column % PANEL) / 8;
    return (NEXT_PANEL << 16 | NEXT_8_ROWS << 32 | SWIZZLE_OF_128_BYTES << 62) + (first + offset);
}

// Whether b lies in shared memory as it is written, 16 x N, or as N x 16. The values are wgmma's.
enum LayoutOfB { B_TRANSPOSED, B_AS_WRITTEN };

// The instruction names every register, so its text is put together by macros.
// clang-format off
#define NAMES_32 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, " \
    "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_64 NAMES_32 ", " \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, " \
    "%49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_128 NAMES_64 ", " \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, " \
    "%81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, " \
    "%98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, " \
    "%113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16((i) + 16)
#define SUMS_64(i) SUMS_32(i), SUMS_32((i) + 32)
#define SUMS_128(i) SUMS_64(i), SUMS_64((i) + 64)
#define WGMMA(n, count, add, a_and_b, layouts, ...) \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, " add ", 0;\n" \
                 "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.f16.f16 " \
                 "{" NAMES_##count "}, " a_and_b ", add, 1, 1, " layouts "; }" \
                 : SUMS_##count(0) : __VA_ARGS__)
// clang-format on

// Starts sums = a * b, or with `add`, sums += a * b.
template <LayoutOfB LAYOUT, int COUNT>
__device__ __forceinline__ void multiply(float (&sums)[COUNT], uint64_t a, uint64_t b, int add) {
    if constexpr (COUNT == 32)
        WGMMA(64, 32, "%32", "%33, %34", "0, %35", "r"(add), "l"(a), "l"(b), "n"((int)LAYOUT));
    else if constexpr (COUNT == 64)
        WGMMA(128, 64, "%64", "%65, %66", "0, %67", "r"(add), "l"(a), "l"(b), "n"((int)LAYOUT));
    else
        WGMMA(256, 128, "%128", "%129, %130", "0, %131", "r"(add), "l"(a), "l"(b),
              "n"((int)LAYOUT));
}

// Starts sums += a * b, where a is four registers as for mma.sync, and b is B_AS_WRITTEN.
template <int COUNT>
__device__ __forceinline__ void multiply(float (&sums)[COUNT], const unsigned *a, uint64_t b) {
    if constexpr (COUNT == 32)
        WGMMA(64, 32, "1", "{%32, %33, %34, %35}, %36", "1", "r"(a[0]), "r"(a[1]), "r"(a[2]),
              "r"(a[3]), "l"(b));
    else
        WGMMA(128, 64, "1", "{%64, %65, %66, %67}, %68", "1", "r"(a[0]), "r"(a[1]), "r"(a[2]),
              "r"(a[3]), "l"(b));
}

// The compiler does not know that the tensor cores change the sums after the instruction. This
// stops it from moving a use of them past this point, in either direction.
template <int COUNT> __device__ __forceinline__ void pin(float (&sums)[COUNT]) {
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        asm volatile("" : "+f"(sums[i])::"memory");
}

// Calls of multiply() stand between these two, and make one group.
__device__ __forceinline__ void open_products() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void close_products() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Returns when all but the newest PENDING groups are finished.
template <int PENDING> __device__ __forceinline__ void await_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

} // namespace hopper
