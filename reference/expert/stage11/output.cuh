// How a warp's 16 rows of sums reach c. They leave a piece at a time: 32 columns, or 16 sums a
// lane. A piece goes into shared memory, and TMA then stores it in whole lines while the warp goes
// on.
#pragma once

namespace by_warpgroups {

constexpr int PIECE = 16;

// TMA only moves bytes, so c is described to it as a matrix of halves that is twice as wide.
constexpr int HALVES_A_FLOAT = 2;

inline CUtensorMap describe_output(float *c, int m, int n) {
    return hopper::describe((half *)c, 1, m, HALVES_A_FLOAT * n, 16);
}

// All SMs finish a tile at about the same time, and the tensor cores would stand idle while the L2
// took all those stores. So HELD of a lane's sums move to spare registers, and trickle out during
// the next tile.
template <int HELD> struct Output {
    const CUtensorMap &map;
    hopper::Panel<16> (&s_panels)[2]; // one fills while the other leaves
    int top = 0, left = 0;
    unsigned stored = 0;  // pieces, in all
    unsigned waiting = 0; // a bit for each held piece
    float held[HELD > 0 ? HELD : 1];

    __device__ __forceinline__ void store(const float *sums, int piece) {
        int lane = threadIdx.x % WARP;
        auto &s_panel = s_panels[stored++ % 2];
        hopper::await_stores<1>();
        __syncwarp();
#pragma unroll
        for (int i = 0; i < PIECE; i += 2) {
            int row = lane / 4 + i / 2 % 2 * 8, column = i / 4 * 8 + lane % 4 * 2;
            const float *pair = &sums[PIECE * piece + i];
            *(float2 *)s_panel.at(row, HALVES_A_FLOAT * column) = {pair[0], pair[1]};
        }
        hopper::show_to_tma();
        __syncwarp();
        if (lane == 0)
            hopper::store(map, {0, top, HALVES_A_FLOAT * left + piece * hopper::PANEL}, s_panel);
    }

    // Registers cannot be indexed, so each piece has its own copy of the code.
    __device__ __forceinline__ void store_held(unsigned pieces) {
#pragma unroll
        for (int piece = 0; piece < HELD / PIECE; piece++)
            if (pieces >> piece & 1)
                store(held, piece);
        waiting &= ~pieces;
    }

    __device__ __forceinline__ void store_a_piece() {
        if (waiting)
            store_held(waiting & -waiting); // the lowest bit
    }

    // Holds the first of a finished tile's sums, and stores the others now.
    template <int ALL>
    __device__ __forceinline__ void take(float (&sums)[ALL], int new_top, int new_left) {
        store_held(waiting);
        top = new_top, left = new_left, waiting = (1 << HELD / PIECE) - 1;
#pragma unroll
        for (int i = 0; i < HELD; i++)
            held[i] = sums[i];
#pragma unroll
        for (int piece = HELD / PIECE; piece < ALL / PIECE; piece++)
            store(sums, piece);
    }

    __device__ __forceinline__ void finish() {
        store_held(waiting);
        hopper::await_stores<0>();
    }
};

} // namespace by_warpgroups
