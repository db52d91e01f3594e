// The product on Hopper. A block stays on its SM and works through many tiles of c, 128 rows each.
// Its three warpgroups have two jobs:
//
//     the producer    one thread starts TMA's copies of a and b, as soon as a slot is empty
//     two consumers   each runs wgmma on 64 of the rows, as soon as a slot is full
//
// The producer runs on into the next tile while the consumers finish this one.
#pragma once

#include "../stage4/launching.cuh"

namespace by_warpgroups {

using namespace hopper;

constexpr int CONSUMERS = 2, ROWS = 64 * CONSUMERS, DEPTH = PANEL;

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
    static constexpr int COLUMNS = 64, SLOTS = 8, BLOCKS = 1, HELD = 32;
};

template <class S> struct Shared {
    struct Slot {
        Panel<ROWS> a;
        Panel<DEPTH> b[S::COLUMNS / PANEL];
    } slots[S::SLOTS];
    Ring<S::SLOTS, S::BLOCKS> ring;
};

struct Output {
    float *c;
    int m, n;
};

// The order of the clusters' tiles: down a band of BAND tiles, then the next column of that band.
// The tiles in work at one time then form a square, which needs the fewest rows of a and columns
// of b in the L2.
template <class S> struct Tiles {
    static constexpr int BAND = S::BAND;
    int down, across;

    __host__ __device__ Tiles(Output out)
        : down(tile_count(out.m, ROWS * S::BLOCKS)), across(tile_count(out.n, S::COLUMNS)) {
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

template <class S>
__device__ void produce(Shared<S> &s, const CUtensorMap &a, const CUtensorMap &b, Output out,
                        int k) {
    constexpr int PANELS_EACH = S::COLUMNS / PANEL / S::BLOCKS;
    unsigned turn = 0;
    Tiles<S>(out).for_each_of_mine([&](Corner tile) {
        for (int start = 0; start < k; start += DEPTH, turn++) {
            auto &slot = s.slots[turn % S::SLOTS];
            Barrier &landed = s.ring.start_filling(turn, sizeof slot);
            load(slot.a, a, {0, tile.top, start}, landed);
#pragma unroll
            for (int i = 0; i < PANELS_EACH; i++) {
                int panel = blockIdx.x % S::BLOCKS * PANELS_EACH + i;
                load_for_all<S::BLOCKS>(slot.b[panel], b, {0, start, tile.left + panel * PANEL},
                                        landed);
            }
        }
    });
    // The cluster's other block still arrives at this one's barriers, so they must stay.
    for (int i = 0; i < S::SLOTS && S::BLOCKS > 1; i++)
        s.ring.wait_until_empty(turn + i);
}

// A lane's corner of a tile in c. It stores its sums a piece at a time: 8 sums, in 16 columns.
constexpr int PIECE = 8;

struct Destination {
    float *corner;
    int n, columns; // `columns` of the tile are inside c. It is 0 if this warp's rows are not

    __device__ __forceinline__ void store(const float *sums, int piece) const {
        if (16 * piece >= columns)
            return;
#pragma unroll
        for (int i = PIECE * piece; i < PIECE * (piece + 1); i += 2)
            *(float2 *)&corner[i / 2 % 2 * 8 * n + i / 4 * 8] = {sums[i], sums[i + 1]};
    }
};

__device__ inline Destination destination(Output out, Corner tile) {
    int lane = threadIdx.x % WARP, row = tile.top + threadIdx.x / WARP * 16 + lane / 4;
    return {out.c + (size_t)row * out.n + tile.left + lane % 4 * 2, out.n,
            row < out.m ? out.n - tile.left : 0};
}

// All SMs finish a tile at about the same time, and the tensor cores would stand idle while the L2
// took all those stores. So most sums move to spare registers, and trickle out during the next
// tile.
template <int COUNT> struct Held {
    float sums[COUNT > 0 ? COUNT : 1];
    Destination to = {};
    unsigned waiting = 0; // a bit for each piece that is not stored yet

    // Registers cannot be indexed, so each piece has its own copy of the code.
    __device__ __forceinline__ void store(unsigned pieces) {
#pragma unroll
        for (int piece = 0; piece < COUNT / PIECE; piece++)
            if (pieces >> piece & 1)
                to.store(sums, piece);
        waiting &= ~pieces;
    }

    __device__ __forceinline__ void store_a_piece() {
        if (waiting)
            store(waiting & -waiting); // the lowest bit
    }

    __device__ __forceinline__ void store_the_rest() {
        store(waiting);
    }

    // Takes the first COUNT of a tile's sums, and stores the others now.
    template <int ALL> __device__ __forceinline__ void take(float (&all)[ALL], Destination where) {
        store_the_rest();
        to = where, waiting = (1 << COUNT / PIECE) - 1;
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            sums[i] = all[i];
#pragma unroll
        for (int piece = COUNT / PIECE; piece < ALL / PIECE; piece++)
            to.store(all, piece);
    }
};

template <class S> __device__ void consume(Shared<S> &s, int consumer, Output out, int k) {
    constexpr int STEPS_PER_PIECE = 4;
    float r_c[S::COLUMNS / 2];
    Held<S::HELD> r_held;
    unsigned turn = 0;
    Tiles<S>(out).for_each_of_mine([&](Corner tile) {
        for (int start = 0; start < k; start += DEPTH, turn++) {
            auto &slot = s.slots[turn % S::SLOTS];
            s.ring.wait_until_full(turn);
            open_products();
#pragma unroll
            for (int p = 0; p < DEPTH; p += 16)
                multiply<B_AS_WRITTEN>(r_c, operand(&slot.a, 64 * consumer, p),
                                       operand(slot.b, p, 0), p > 0 || start > 0);
            close_products();

            // This step's products keep the tensor cores busy while the last step's slot goes back.
            await_products<1>();
            if (start > 0)
                s.ring.release(turn - 1);
            if (turn % STEPS_PER_PIECE == 0)
                r_held.store_a_piece();
        }
        await_products<0>();
        pin(r_c);
        s.ring.release(turn - 1);
        r_held.take(r_c, destination(out, tile));
    });
    r_held.store_the_rest();
}

template <class S>
__global__ void __launch_bounds__((CONSUMERS + 1) * WARPGROUP, 1) __cluster_dims__(S::BLOCKS)
    multiply_tiles(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   Output out, int k) {
    extern __shared__ __align__(1024) char s_bytes[];
    auto &s = *(Shared<S> *)s_bytes;
    if (threadIdx.x == 0)
        s.ring.set_up(CONSUMERS * WARPGROUP / WARP);
    sync_cluster();

    int warpgroup = my_warpgroup();
    if (warpgroup == CONSUMERS) {
        give_up_registers();
        if (threadIdx.x % WARPGROUP == 0)
            produce(s, a, b, out, k);
    } else {
        take_registers();
        consume(s, warpgroup, out, k);
    }
}

// Blocks that stay are started one for each SM, and share out the tiles.
template <class S> void launch(const half *a, const half *b, Output out, int k) {
    CUDA_CHECK(cudaFuncSetAttribute(multiply_tiles<S>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(Shared<S>)));
    int tiles = Tiles<S>(out).count();
    int blocks = (S::STAYS ? min(tiles, sm_count() / S::BLOCKS) : tiles) * S::BLOCKS;
    multiply_tiles<S><<<blocks, (CONSUMERS + 1) * WARPGROUP, sizeof(Shared<S>)>>>(
        describe(a, 1, out.m, k, ROWS), describe(b, 1, k, out.n, DEPTH), out, k);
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
    chosen(a, b, {c, m, n}, k);
}
