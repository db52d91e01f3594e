// The product on Hopper. A block stays on its SM and works through many tiles of c, 128 rows each.
// Its three warpgroups have two jobs:
//
//     the producer    one thread starts TMA's copies of a and b, as soon as a slot is empty
//     two consumers   each runs wgmma on 64 of the rows, as soon as a slot is full
//
// The producer runs on into the next tile while the consumers finish this one.
#pragma once

#include "../stage4/launching.cuh"
#include "output.cuh"

namespace by_warpgroups {

using namespace hopper;

constexpr int CONSUMERS = 2, CONSUMER_WARPS = CONSUMERS * WARPGROUP / WARP;
constexpr int ROWS = 64 * CONSUMERS, DEPTH = PANEL;

// The numbers that tuning chooses.
struct Wide {
    static constexpr int COLUMNS = 256; // of a tile
    static constexpr int SLOTS = 4;     // steps along k that fit in shared memory
    static constexpr int BLOCKS = 2;    // in a cluster. Their tiles share their columns of b
    static constexpr int BAND = 8;      // see Tiles
    static constexpr int HELD = 80;     // sums that a lane stores during its next tile
    static constexpr bool STAYS = true; // whether a block goes on to another tile
};

struct Square : Wide {
    static constexpr int COLUMNS = 128, SLOTS = 6, HELD = 64;
};

struct Narrow : Wide {
    static constexpr int COLUMNS = 64, SLOTS = 8, BLOCKS = 1, BAND = 2, HELD = 32;
};

template <class S> struct Shared {
    struct Slot {
        Panel<ROWS> a;
        Panel<DEPTH> b[S::COLUMNS / PANEL];
    } slots[S::SLOTS];
    Panel<16> c[CONSUMER_WARPS][2];
    Ring<S::SLOTS, S::BLOCKS> ring;
};

struct Problem {
    CUtensorMap a, b, c;
    int m, n, k;
};

// The order of the clusters' tiles: down a band of BAND tiles, then the next column of that band.
// The tiles in work at one time then form a square, which needs the fewest rows of a and columns
// of b in the L2.
template <class S> struct Tiles {
    static constexpr int BAND = S::BAND;
    int down, across;

    __host__ __device__ Tiles(const Problem &p)
        : down(tile_count(p.m, ROWS * S::BLOCKS)), across(tile_count(p.n, S::COLUMNS)) {
    }

    __host__ __device__ int count() const {
        return down * across;
    }

    // Of this block's part of that tile.
    __device__ Corner corner(int tile) const {
        int band_top = tile / (BAND * across) * BAND, in_band = tile - band_top * across;
        int height = min(BAND, down - band_top), block = blockIdx.x % S::BLOCKS;
        return {0, ((band_top + in_band % height) * S::BLOCKS + block) * ROWS,
                in_band / height * S::COLUMNS};
    }

    template <class Use> __device__ __forceinline__ void for_each_of_mine(Use use) const {
        for (int tile = blockIdx.x / S::BLOCKS; tile < count(); tile += gridDim.x / S::BLOCKS)
            use(corner(tile));
    }
};

template <class S> __device__ void produce(Shared<S> &s, const Problem &p) {
    constexpr int PANELS_EACH = S::COLUMNS / PANEL / S::BLOCKS;
    unsigned turn = 0;
    Tiles<S>(p).for_each_of_mine([&](Corner tile) {
        for (int start = 0; start < p.k; start += DEPTH, turn++) {
            auto &slot = s.slots[turn % S::SLOTS];
            Barrier &landed = s.ring.start_filling(turn, sizeof slot);
            load(slot.a, p.a, {0, tile.top, start}, landed);
#pragma unroll
            for (int i = 0; i < PANELS_EACH; i++) {
                int panel = blockIdx.x % S::BLOCKS * PANELS_EACH + i;
                load_for_all<S::BLOCKS>(slot.b[panel], p.b, {0, start, tile.left + panel * PANEL},
                                        landed);
            }
        }
    });
    // The cluster's other block still arrives at this one's barriers, so they must stay.
    for (int i = 0; i < S::SLOTS && S::BLOCKS > 1; i++)
        s.ring.wait_until_empty(turn + i);
}

template <class S> __device__ void consume(Shared<S> &s, const Problem &p, int consumer) {
    constexpr int STEPS_PER_PIECE = 4;
    float r_c[S::COLUMNS / 2];
    int warp = my_warp();
    Output<S::HELD> output = {p.c, s.c[warp]};
    unsigned turn = 0;
    Tiles<S>(p).for_each_of_mine([&](Corner tile) {
        for (int start = 0; start < p.k; start += DEPTH, turn++) {
            auto &slot = s.slots[turn % S::SLOTS];
            s.ring.wait_until_full(turn);
            open_products();
#pragma unroll
            for (int x = 0; x < DEPTH; x += 16)
                multiply<B_AS_WRITTEN>(r_c, operand(&slot.a, 64 * consumer, x),
                                       operand(slot.b, x, 0), x > 0 || start > 0);
            close_products();

            // This step's products keep the tensor cores busy while the last step's slot goes back.
            await_products<1>();
            if (start > 0)
                s.ring.release(turn - 1);
            if (turn % STEPS_PER_PIECE == 0)
                output.store_a_piece();
        }
        await_products<0>();
        pin(r_c);
        s.ring.release(turn - 1);
        output.take(r_c, tile.top + 16 * warp, tile.left);
    });
    output.finish();
}

template <class S>
__global__ void __launch_bounds__((CONSUMERS + 1) * WARPGROUP, 1) __cluster_dims__(S::BLOCKS)
    multiply_tiles(const __grid_constant__ Problem p) {
    extern __shared__ __align__(1024) char s_bytes[];
    auto &s = *(Shared<S> *)s_bytes;
    if (threadIdx.x == 0)
        s.ring.set_up(CONSUMER_WARPS);
    sync_cluster();

    int warpgroup = my_warpgroup();
    if (warpgroup == CONSUMERS) {
        give_up_registers();
        if (threadIdx.x % WARPGROUP == 0)
            produce(s, p);
    } else {
        take_registers();
        consume(s, p, warpgroup);
    }
}

// Blocks that stay are started one for each SM, and share out the tiles.
template <class S> void launch(const half *a, const half *b, float *c, int m, int n, int k) {
    Problem p = {
        describe(a, 1, m, k, ROWS), describe(b, 1, k, n, DEPTH), describe_output(c, m, n), m, n, k};
    CUDA_CHECK(cudaFuncSetAttribute(multiply_tiles<S>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(Shared<S>)));
    int tiles = Tiles<S>(p).count();
    int blocks = (S::STAYS ? min(tiles, sm_count() / S::BLOCKS) : tiles) * S::BLOCKS;
    multiply_tiles<S><<<blocks, (CONSUMERS + 1) * WARPGROUP, sizeof(Shared<S>)>>>(p);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace by_warpgroups

// Wide tiles read the least for each multiply-add, but a small c has too few of them.
static void product(const half *a, const half *b, float *c, int m, int n, int k) {
    using namespace by_warpgroups;
    auto fills_half_the_card = [&](int columns) {
        return 2 * tile_count(m, ROWS) * tile_count(n, columns) > sm_count();
    };
    auto chosen = fills_half_the_card(Wide::COLUMNS)     ? launch<Wide>
                  : fills_half_the_card(Square::COLUMNS) ? launch<Square>
                                                         : launch<Narrow>;
    chosen(a, b, c, m, n, k);
}
