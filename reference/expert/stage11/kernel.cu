// Stage 11 with Hopper's own instructions. One product serves all three parts.
//
//   warpgroups.cuh   the product on an H100 or H200, built from the next four
//   wgmma.cuh        four warps multiply straight from shared memory
//   tma.cuh          one thread copies a whole tile
//   ring.cuh         how the copies and the products wait for each other
//   output.cuh       how the sums leave, while the next tile is multiplied
//   plain.cuh        the product on any other card
#include "kernel.h"

constexpr int WARP = 32;

#include "hopper.cuh"

#if ON_HOPPER
#include "warpgroups.cuh"
#else
#include "plain.cuh"
#endif

void hgemm_wmma(const half *a, const half *b, float *c, int m, int n, int k) {
    product(a, b, c, m, n, k);
}

void hgemm_tiled(const half *a, const half *b, float *c, int m, int n, int k) {
    product(a, b, c, m, n, k);
}

void hgemm_mma(const half *a, const half *b, float *c, int m, int n, int k) {
    product(a, b, c, m, n, k);
}
