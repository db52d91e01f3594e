// Attention on Hopper, after FlashAttention-3 (Shah and others, 2024). As in stage 11, a block
// stays on its SM, and one thread feeds two consumers. Each has 64 queries, and takes 128 keys a
// step.
//
// A step's exps take half as long as its products, on other units. Two things hide them:
//
//   - A consumer starts this step's scores and the last step's values together. It weighs the
//     scores while the values are still being added.
//   - The consumers take turns to start their products, so one weighs while the other multiplies.
#pragma once

#include "../stage4/launching.cuh"
#include "rows.cuh"

namespace by_warpgroups {

using namespace hopper;

constexpr int CONSUMERS = 2, CONSUMER_WARPS = CONSUMERS * WARPGROUP / WARP;
constexpr int TILE = 64 * CONSUMERS; // queries of a block, and keys of a step
constexpr int SLOTS = 2;

template <int WIDTH> struct Shared {
    using Tile = Panel<TILE>[WIDTH / PANEL];
    Tile q, k[SLOTS], v[SLOTS];
    Panel<16> out[CONSUMER_WARPS][WIDTH / PANEL];
    Ring<1> q_ring;
    Ring<SLOTS> k_ring, v_ring;
};

struct Problem {
    CUtensorMap q, k, v, out;
    int heads, length;
    bool causal;
};

// One tile of queries. It meets the tiles of keys from `last_keys` back to 0, so that only its
// first step has keys to hide.
struct Task {
    int head, top, last_keys;
};

// With a causal mask, tile i takes i + 1 steps. So a block takes a head's tiles in pairs, one from
// each end, and all pairs take equally long.
__host__ __device__ inline int pairs_of(int length) {
    return (tile_count(length, TILE) + 1) / 2;
}

template <class Use> __device__ __forceinline__ void for_my_tasks(const Problem &p, Use use) {
    int last = tile_count(p.length, TILE) - 1, pairs = pairs_of(p.length);
    for (int pair = blockIdx.x; pair < p.heads * pairs; pair += gridDim.x) {
        int early = pair % pairs;
#pragma unroll 1
        for (int tile = last - early;; tile = early) {
            use(Task{pair / pairs, tile * TILE, (p.causal ? tile : last) * TILE});
            if (tile == early)
                break;
        }
    }
}

template <int PANELS, int RING_SLOTS>
__device__ void fetch(Panel<TILE> (&s_tile)[PANELS], Ring<RING_SLOTS> &ring, unsigned turn,
                      const CUtensorMap &map, int head, int top) {
    Barrier &landed = ring.start_filling(turn, sizeof s_tile);
#pragma unroll
    for (int i = 0; i < PANELS; i++)
        load(s_tile[i], map, {head, top, i * PANEL}, landed);
}

// Copies in the order of use, in which the keys are a step ahead of the values.
template <int WIDTH> __device__ void produce(Shared<WIDTH> &s, const Problem &p) {
    unsigned tasks = 0, turn = 0;
    for_my_tasks(p, [&](Task task) {
        fetch(s.k[turn % SLOTS], s.k_ring, turn, p.k, task.head, task.last_keys);
        fetch(s.q, s.q_ring, tasks++, p.q, task.head, task.top);
        for (int keys = task.last_keys; keys >= 0; keys -= TILE, turn++) {
            if (keys > 0)
                fetch(s.k[(turn + 1) % SLOTS], s.k_ring, turn + 1, p.k, task.head, keys - TILE);
            fetch(s.v[turn % SLOTS], s.v_ring, turn, p.v, task.head, keys);
        }
    });
}

// A block has 16 numbered barriers, and __syncthreads() uses number 0. Each consumer waits at one
// of its own, until the other arrives there.
__device__ __forceinline__ void wait_for_turn(int consumer) {
    asm volatile("bar.sync %0, %1;" ::"r"(1 + consumer), "n"(2 * WARPGROUP) : "memory");
}

__device__ __forceinline__ void end_turn(int consumer) {
    asm volatile("bar.arrive %0, %1;" ::"r"(2 - consumer), "n"(2 * WARPGROUP) : "memory");
}

template <int WIDTH>
__device__ __forceinline__ void start_scores(float (&scores)[TILE / 2], Shared<WIDTH> &s,
                                             int consumer, unsigned turn) {
    s.k_ring.wait_until_full(turn);
    open_products();
#pragma unroll
    for (int x = 0; x < WIDTH; x += 16)
        multiply<B_TRANSPOSED>(scores, operand(s.q, 64 * consumer, x),
                               operand(s.k[turn % SLOTS], 0, x), x > 0);
    close_products();
}

template <int WIDTH>
__device__ __forceinline__ void start_values(Rows<WIDTH> &rows, const unsigned (&weights)[TILE / 4],
                                             Shared<WIDTH> &s, unsigned turn) {
    s.v_ring.wait_until_full(turn);
    pin(rows.out);
    open_products();
#pragma unroll
    for (int key = 0; key < TILE; key += 16)
        multiply(rows.out, &weights[key / 4], operand(s.v[turn % SLOTS], key, 0));
    close_products();
}

// A warp's 16 rows leave through shared memory, so TMA stores whole lines and the warp goes on.
template <int WIDTH>
__device__ __forceinline__ void store_rows(const Rows<WIDTH> &rows, Shared<WIDTH> &s,
                                           const Problem &p, Task task) {
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    await_stores<0>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < WIDTH / 2; i += 2) {
        int row = lane / 4 + i / 2 % 2 * 8, column = i / 4 * 8;
        *(unsigned *)s.out[warp][column / PANEL].at(row, column % PANEL + lane % 4 * 2) =
            tensor::pair_of(rows.out[i], rows.out[i + 1]);
    }
    show_to_tma();
    __syncwarp();
    if (lane == 0)
        for (int i = 0; i < WIDTH / PANEL; i++)
            store(p.out, {task.head, task.top + 16 * warp, i * PANEL}, s.out[warp][i]);
}

template <int WIDTH> __device__ void consume(Shared<WIDTH> &s, const Problem &p, int consumer) {
    unsigned tasks = 0, turn = 0;
    if (consumer == 1)
        end_turn(consumer); // consumer 0 begins
    for_my_tasks(p, [&](Task task) {
        Rows<WIDTH> rows;
        float r_scores[TILE / 2];
        unsigned r_weights[TILE / 4];

        s.q_ring.wait_until_full(tasks);
        start_scores(r_scores, s, consumer, turn);
        await_products<0>();
        pin(r_scores);
        s.k_ring.release(turn);
        int query = threadIdx.x / WARP * 16 + threadIdx.x % WARP / 4;
        int last_key = p.length - 1 - task.last_keys;
        mask(r_scores, p.causal ? query : last_key, p.causal ? query + 8 : last_key);
        rows.weigh(r_scores);
        pack(r_weights, r_scores);

#pragma unroll 1
        for (int keys = task.last_keys; keys > 0; keys -= TILE, turn++) {
            wait_for_turn(consumer);
            start_scores(r_scores, s, consumer, turn + 1);
            rows.rescale();
            start_values(rows, r_weights, s, turn);
            end_turn(consumer);

            await_products<1>();
            pin(r_scores);
            s.k_ring.release(turn + 1);
            rows.weigh(r_scores);
            pin(r_scores);
            await_products<0>();
            pin(rows.out);
            s.v_ring.release(turn);
            pack(r_weights, r_scores);
        }

        s.q_ring.release(tasks++);
        rows.rescale();
        start_values(rows, r_weights, s, turn);
        await_products<0>();
        pin(rows.out);
        s.v_ring.release(turn++);
        rows.finish();
        store_rows(rows, s, p, task);
    });
    if (consumer == 0)
        wait_for_turn(consumer); // so that no arrival is left over
    await_stores<0>();
}

template <int WIDTH>
__global__ void __launch_bounds__((CONSUMERS + 1) * WARPGROUP, 1)
    attend(const __grid_constant__ Problem p) {
    extern __shared__ __align__(1024) char s_bytes[];
    auto &s = *(Shared<WIDTH> *)s_bytes;
    if (threadIdx.x == 0) {
        s.q_ring.set_up(CONSUMER_WARPS);
        s.k_ring.set_up(CONSUMER_WARPS);
        s.v_ring.set_up(CONSUMER_WARPS);
    }
    __syncthreads();

    int warpgroup = my_warpgroup();
    if (warpgroup < CONSUMERS) {
        take_registers();
        consume(s, p, warpgroup);
    } else {
        give_up_registers();
        if (threadIdx.x % WARPGROUP == 0)
            produce(s, p);
    }
}

} // namespace by_warpgroups

template <int WIDTH>
static void attention(const half *q, const half *k, const half *v, half *out, int heads, int length,
                      bool causal) {
    using namespace by_warpgroups;
    auto map = [&](const half *array, int rows) {
        return describe(array, heads, length, WIDTH, rows);
    };
    int bytes = sizeof(Shared<WIDTH>);
    CUDA_CHECK(
        cudaFuncSetAttribute(attend<WIDTH>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    attend<WIDTH>
        <<<min(heads * pairs_of(length), sm_count()), (CONSUMERS + 1) * WARPGROUP, bytes>>>(
            {map(q, TILE), map(k, TILE), map(v, TILE), map(out, 16), heads, length, causal});
    CUDA_CHECK(cudaGetLastError());
}
