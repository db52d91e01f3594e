// What both kernels of the convolution share. A thread has a run of neighbouring columns, and moves
// down them. A row of the image adds to SIDE rows of the output, so the thread keeps that many rows
// of sums in its registers:
//
//     sums[0]   gets the filter's last row, and is then finished
//     sums[1]   gets the row before that, and becomes sums[0]
//     ...
#pragma once

constexpr int MOST_SIDE = 15;

// A multiply-add can read a weight from here, so a large filter takes no registers.
__constant__ float constant_weights[MOST_SIDE * MOST_SIDE];

struct Images {
    const float *in;
    float *out;
    int width, height;

    __device__ bool has(int y, int x) const {
        return (unsigned)y < (unsigned)height && (unsigned)x < (unsigned)width;
    }
};

__device__ __forceinline__ void unpack(float *floats, float4 four) {
    floats[0] = four.x, floats[1] = four.y, floats[2] = four.z, floats[3] = four.w;
}

// Adds one row of pixels to the sums, and moves them up by a row. The move costs nothing: the first
// multiply-add reads one register and writes another.
template <int SIDE, int RUN>
__device__ __forceinline__ void add_row(float (&sums)[SIDE][RUN], const float *pixels,
                                        const float *weights) {
#pragma unroll
    for (int i = 0; i < SIDE; i++) {
#pragma unroll
        for (int k = 0; k < RUN; k++)
            sums[i][k] = i + 1 < SIDE ? sums[i + 1][k] : 0;
#pragma unroll
        for (int j = 0; j < SIDE; j++)
#pragma unroll
            for (int k = 0; k < RUN; k++)
                sums[i][k] += weights[(SIDE - 1 - i) * SIDE + j] * pixels[k + j];
    }
}

// FLOATS is 4 if the rows are aligned, and 1 if not.
template <int FLOATS>
__device__ __forceinline__ void store_four(Images images, int y, int x, const float *four) {
    if (FLOATS == 4 && images.has(y, x))
        *(float4 *)&images.out[y * images.width + x] =
            make_float4(four[0], four[1], four[2], four[3]);
#pragma unroll
    for (int k = 0; k < 4; k++)
        if (FLOATS == 1 && images.has(y, x + k))
            images.out[y * images.width + x + k] = four[k];
}
