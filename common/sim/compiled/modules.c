// The calls by which nvcc's objects register themselves (modules.h). Their names and parameters are
// those in the toolkit's crt/host_runtime.h, and are the same in CUDA 12 and 13.
#include "common/sim/compiled/modules.h"

#include <stdlib.h>
#include <string.h>

#include "common/sim/check/stop.h"
#include "common/sim/compiled/places.h"
#include "common/sim/ptx/storage.h"
#include "common/sim/runtime/device.h"
#include "common/sim/runtime/symbols.h"
#include "common/worker/machine.h"

// A fat binary holds one file's code in several forms. Each is a Piece, followed by its bytes.
enum { FAT_MAGIC = 0x50ed55ba, PIECE_PTX = 1, PIECE_CUBIN = 2 };

typedef struct {
    uint32_t magic; // the bytes of FAT_MAGIC, highest first
    uint16_t version, header_bytes;
    uint64_t bytes;
} FatBinary;

typedef struct {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t bytes;
    uint32_t compressed_bytes, options;
    uint16_t minor, major;
    uint32_t architecture;
} Piece;

typedef struct {
    uint32_t magic, version;
    const FatBinary *binary;
} Wrapper;

int compiled_architecture = 75;
extern const int toolkit_version; // from properties.cu

static Kernel *kernels;

// The last piece of that kind; NULL if there is none.
static const Piece *find_piece(const FatBinary *binary, int kind) {
    const Piece *found = NULL;
    if (binary->magic != __builtin_bswap32(FAT_MAGIC))
        return NULL;
    const char *at = (const char *)binary + binary->header_bytes, *end = at + binary->bytes;
    while (at < end) {
        const Piece *piece = (const Piece *)at;
        found = piece->kind == kind ? piece : found;
        at += piece->header_bytes + piece->bytes;
    }
    return found;
}

static void name_region(Region *region, const PtxVariable *variable) {
    char *name = plain_name(variable->name);
    snprintf(region->name, sizeof region->name, "%s", name);
    free(name);
    // PTX gives a variable's size but not its type. One that is larger than a number is an array.
    region->is_flat_array = variable->size > sizeof(double);
}

static void add_variable(Module *module, PtxVariable *variable) {
    if (variable->space == PTX_SHARED) {
        Region *array = &module->shared[variable->address >> PTX_SLOT_BITS];
        *array = (Region){.space = SIM_SHARED, .origin = FROM_VARIABLE};
        name_region(array, variable);
        return;
    }
    SimSpace space = variable->space == PTX_CONST ? SIM_CONSTANT
                     : variable->is_managed       ? SIM_MANAGED
                                                  : SIM_GLOBAL;
    Region *region = region_new(variable->size, space, FROM_VARIABLE);
    if (!region) {
        text_add(&module->trouble, "a variable of %zu MB, which is more than the simulator holds",
                 variable->size >> 20);
        return;
    }
    name_region(region, variable);
    region->filled = true;
    region->is_input = space == SIM_CONSTANT;
    variable->address = (uintptr_t)region->start;
}

static bool has_atomics(const PtxModule *ptx) {
    for (const PtxFunction *function = ptx->functions; function; function = function->next)
        for (uint32_t i = 0; i < function->instruction_count; i++)
            if (starts_with(function->instructions[i].name, "atom") ||
                starts_with(function->instructions[i].name, "red."))
                return true;
    return false;
}

static void load(Module *module, const char *text, size_t length) {
    Text why = {0};
    PtxModule *ptx = ptx_parse(text, length, &why);
    if (!ptx) {
        text_add(&module->trouble, "PTX that the simulator cannot read (%s)", text_of(&why));
        return;
    }
    module->shared = allocate(ptx->slot_count, sizeof(Region));
    for (PtxVariable *variable = ptx->variables; variable; variable = variable->next)
        add_variable(module, variable);
    ptx_link(ptx);
    places_mark_libraries(ptx);
    module->has_atomics = has_atomics(ptx);
    module->ptx = module->trouble.length ? NULL : ptx;
}

// Trouble is reported only if a kernel of the file is launched.
Module *__cudaRegisterFatBinary(const Wrapper *wrapper) {
    machine_open();
    Module *module = allocate(1, sizeof *module);
    const Piece *piece = find_piece(wrapper->binary, PIECE_PTX);
    if (!piece || piece->compressed_bytes) {
        text_add(&module->trouble, "a kernel that was compiled without plain PTX");
        return module;
    }
    const char *text = (const char *)piece + piece->header_bytes;
    compiled_architecture = (int)piece->architecture;
    device_become(compiled_architecture, toolkit_version);
    load(module, text, strnlen(text, piece->bytes));
    piece = find_piece(wrapper->binary, PIECE_CUBIN);
    if (piece && !piece->compressed_bytes)
        module->cubin = (const char *)piece + piece->header_bytes;
    return module;
}

void __cudaRegisterFatBinaryEnd(Module *module UNUSED) {
}

void __cudaUnregisterFatBinary(Module *module UNUSED) {
}

char __cudaInitModule(Module *module UNUSED) {
    return true;
}

// This and the next two have further parameters, which say nothing that the PTX does not.
void __cudaRegisterFunction(Module *module, const void *stub, char *unused UNUSED,
                            const char *name) {
    Kernel *kernel = allocate(1, sizeof *kernel);
    *kernel = (Kernel){stub,
                       module,
                       module->ptx ? ptx_find_kernel(module->ptx, name) : NULL,
                       plain_name(name),
                       usage_of(name),
                       kernels};
    kernels = kernel;
}

static Region *variable_named(const Module *module, const char *name) {
    const PtxVariable *variable = module->ptx ? module->ptx->variables : NULL;
    while (variable && strcmp(variable->name, name) != 0)
        variable = variable->next;
    return variable ? region_near(pointer_from(variable->address)) : NULL;
}

// Host code has a variable of the same name, whose address is the symbol of the device's.
void __cudaRegisterVar(Module *module, const void *symbol, char *unused UNUSED, const char *name) {
    Region *region = variable_named(module, name);
    if (region)
        region->symbol = symbol;
}

// Host code reaches a __managed__ variable through a pointer.
void __cudaRegisterManagedVar(Module *module, void **pointer, char *unused UNUSED,
                              const char *name) {
    Region *region = variable_named(module, name);
    if (region)
        region->symbol = *pointer = region->start;
}

const Kernel *kernel_at(const void *stub) {
    const Kernel *kernel = kernels;
    while (kernel && kernel->stub != stub)
        kernel = kernel->next;
    return kernel;
}
