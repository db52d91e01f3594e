// What nvcc's objects register before main() starts: each file's PTX, its kernels and its
// variables. Host code knows a kernel only as the address of a function that launches it.
#pragma once

#include "common/sim/check/launch.h"
#include "common/sim/compiled/usage.h"
#include "common/sim/ptx/module.h"

typedef struct {
    PtxModule *ptx; // NULL if it could not be read, and then `trouble` says why
    Text trouble;
    const char *cubin; // its machine code; NULL if it has none
    Region *shared;    // by slot (ptx/module.h). The running block's copy lends each its bytes
    bool has_atomics;  // in any of its functions
} Module;

typedef struct Kernel {
    const void *stub;
    const Module *module;
    const PtxFunction *function; // NULL if the module has no PTX
    const char *name;
    Usage usage;
    struct Kernel *next;
} Kernel;

// NULL if no kernel has that address.
const Kernel *kernel_at(const void *stub);

// What the program was compiled for, as 90 for sm_90.
extern int compiled_architecture;
