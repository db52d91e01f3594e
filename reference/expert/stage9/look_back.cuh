// Stage 2's decoupled look-back, 256 times over: a thread learns how many keys of its bin lie in
// the tiles before its own. A tile waits only for earlier ones, which the GPU has already started.
//
// A status is one int, so its two parts are seen together and no fence is needed:
//
//     0             nothing yet
//     count + 1     the count of this tile alone
//     ~place        where the next tile's keys of this bin begin in the output. This is negative
#pragma once

__device__ inline void post(int *status, int word) {
#if __CUDA_ARCH__ >= 700
    asm volatile("st.relaxed.gpu.s32 [%0], %1;" ::"l"(status), "r"(word) : "memory");
#else
    atomicExch(status, word);
#endif
}

__device__ inline int peek(int *status) {
    int word = 0;
#if __CUDA_ARCH__ >= 700
    asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(word) : "l"(status) : "memory");
#else
    word = atomicAdd(status, 0);
#endif
    return word;
}

__device__ inline void post_count(int *status, int count) {
    post(status, count + 1);
}

__device__ inline void post_place(int *status, int place) {
    post(status, ~place);
}

// Where this tile's keys of one bin begin. `statuses` is tile 0's status of that bin, and tile 0
// posts only a place. Dozens of tiles finish during one trip to the L2, so a thread that asked
// about one tile at a time would fall behind.
__device__ inline int look_back(int *statuses, int tile) {
    constexpr int AT_ONCE = 4;
    for (int place = 0, other = tile - 1;;) {
        int r_words[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            r_words[k] = peek(&statuses[max(other - k, 0) * BINS]);
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++) {
            if (r_words[k] < 0)
                return place + ~r_words[k];
            if (r_words[k] == 0)
                break;
            place += r_words[k] - 1;
            other--;
        }
    }
}
