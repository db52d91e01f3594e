// Reads one kernel from a cubin, the ELF file in which ptxas leaves its machine code.
#pragma once

#include "common/base.h"

// From compute capability 7.0 on, every machine instruction has 128 bits.
enum { WORD_BYTES = 16 };

typedef struct {
    uint64_t low, high;
    uint32_t ptx_line; // that it was made from; 0 if the cubin does not say
} Word;

typedef struct {
    Word *words; // the caller frees them
    uint32_t count;
} Words;

// `kernel` is the mangled name. There are no words if the cubin lacks it, or is NULL.
Words cubin_read(const char *cubin, const char *kernel);
