// Decodes what instructions.h keeps of each instruction. NVIDIA does not publish the encoding.
// These fields and opcodes are what `nvdisasm -hex` shows for sm_75 to sm_120.
#include "common/sim/estimate/instructions.h"

#include <math.h>
#include <stdlib.h>

#include "common/sim/estimate/cubin.h"

// clang-format off
typedef enum {
    FMUL = 0x020, FADD, FFMA = 0x023, IMAD, IMAD_WIDE, IDP, IMAD_HI, DMUL, DADD, DSETP, DFMA,
    HADD2 = 0x030, HFMA2, HMUL2, HFMA2_MMA = 0x035, VIADD, IMMA, MOVM = 0x03a, LDSM, HMMA,
    DMMA = 0x03f, STSM = 0x044,
    FIRST_UNIFORM = 0x080, // up to the next: they run once for the whole warp
    FLO = 0x100, F2F = 0x104, MUFU = 0x108, POPC, LAST_CONVERSION = 0x113,
    DEPBAR = 0x11a, BAR = 0x11d,
    FIRST_CONTROL = 0x140, CALL = 0x144, BRA = 0x147, EXIT = 0x14d,
    RET = 0x150, FIRST_TEXTURE = 0x160,
    LD = 0x180, LDG, LDC, LDL, LDS, ST, STG, STL, STS, SHFL, ATOM, ATOM_CAS, ATOMS, ATOMS_CAS, RED,
    MEMBAR = 0x192, MATCH = 0x1a1, ATOM_FLOAT, ATOMG_FLOAT, RED_FLOAT = 0x1a6, ATOMG = 0x1a8,
    ATOMG_CAS, LDGSTS = 0x1ae, LDGDEPBAR, REDUX = 0x1c4,
} Opcode;
// clang-format on

enum { ALWAYS = 7, HOPPER = 90 };

static uint64_t bits(Word word, int first, int count) {
    unsigned __int128 all = (unsigned __int128)word.high << 64 | word.low;
    return (uint64_t)(all >> first) & ((UINT64_C(1) << count) - 1);
}

static void decode_kind(Instruction *instruction, Opcode opcode) {
    static const struct {
        Opcode opcode;
        StepKind kind;
        PtxSpace space;
    } KINDS[] = {
        {LD, STEP_LOAD, PTX_GENERIC},
        {ST, STEP_STORE, PTX_GENERIC},
        {LDG, STEP_LOAD, PTX_GLOBAL},
        {STG, STEP_STORE, PTX_GLOBAL},
        {LDL, STEP_LOAD, PTX_LOCAL},
        {STL, STEP_STORE, PTX_LOCAL},
        {LDS, STEP_LOAD, PTX_SHARED},
        {STS, STEP_STORE, PTX_SHARED},
        {LDSM, STEP_LOAD, PTX_SHARED},
        {STSM, STEP_STORE, PTX_SHARED},
        {ATOM, STEP_ATOMIC, PTX_GENERIC},
        {ATOM_CAS, STEP_ATOMIC, PTX_GENERIC},
        {ATOMS, STEP_ATOMIC, PTX_SHARED},
        {ATOMS_CAS, STEP_ATOMIC, PTX_SHARED},
        {ATOMG, STEP_ATOMIC, PTX_GLOBAL},
        {ATOMG_CAS, STEP_ATOMIC, PTX_GLOBAL},
        {RED, STEP_ATOMIC, PTX_GLOBAL},
        {RED_FLOAT, STEP_ATOMIC, PTX_GLOBAL},
        {ATOM_FLOAT, STEP_ATOMIC, PTX_GENERIC},
        {ATOMG_FLOAT, STEP_ATOMIC, PTX_GLOBAL},
        {LDGSTS, STEP_COPY, PTX_GLOBAL},
        {LDGDEPBAR, STEP_COMMIT, PTX_GENERIC},
        {BAR, STEP_BARRIER, PTX_GENERIC},
        {MEMBAR, STEP_FENCE, PTX_GENERIC},
    };
    instruction->kind =
        opcode >= FIRST_CONTROL && opcode < FIRST_TEXTURE ? STEP_BRANCH : STEP_COMPUTE;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (KINDS[i].opcode == opcode) {
            instruction->kind = KINDS[i].kind;
            instruction->space = KINDS[i].space;
        }
    }
    // Most reads of constant memory are a kernel's parameters, which are no access to PTX.
    const Step *step = instruction->step;
    if (opcode == LDC && step->kind == STEP_LOAD && step->at->space == PTX_CONST)
        instruction->kind = STEP_LOAD, instruction->space = PTX_CONST;
    if (opcode == DEPBAR && step->kind == STEP_AWAIT)
        instruction->kind = STEP_AWAIT;
    instruction->compares_lanes = opcode == MATCH;
}

// For a unit that serves `per_cycle` threads in a whole SM.
static void set_price(Instruction *instruction, Unit unit, double per_cycle, double latency) {
    instruction->unit = unit;
    instruction->busy = (float)(PTX_LANES * (unit == UNIT_L1 ? 1 : SCHEDULERS) / per_cycle);
    instruction->latency = (float)latency;
}

// The card's rate is for FP16, and wider inputs take longer. One step may be several instructions.
static double products_per_cycle(const Step *step, const Card *card) {
    const PtxInstruction *at = step->at;
    double width = at->types[2] == TYPE_none ? 1 : bits_of(at->types[1]) / 16.0;
    double flops = fmin(2 * 16 * 8 * (compiled_architecture < 80 ? 8 : 16),
                        2.0 * at->m * at->n * at->k * width);
    return PTX_LANES * card->tensor_flops_per_cycle / (flops > 0 ? flops : 2 * 16 * 8 * 16);
}

static void decode_price(Instruction *it, Opcode opcode, const Card *card) {
    if (opcode >= FMUL && opcode <= FFMA)
        set_price(it, UNIT_FP32, card->fp32_per_cycle, card->fma_cycles);
    else if ((opcode >= HADD2 && opcode <= HMUL2) || opcode == HFMA2_MMA)
        set_price(it, UNIT_FP32, card->fp16_per_cycle, card->fma_cycles);
    else if (opcode == IMAD || opcode == IDP || opcode == VIADD)
        set_price(it, UNIT_MULTIPLY, card->multiply_per_cycle, card->fma_cycles);
    else if (opcode == IMAD_WIDE || opcode == IMAD_HI)
        set_price(it, UNIT_MULTIPLY, card->multiply_per_cycle / 2, card->fma_cycles);
    else if (opcode >= DMUL && opcode <= DFMA)
        set_price(it, UNIT_FP64, card->fp64_per_cycle, card->fp64_cycles);
    else if (opcode == HMMA || opcode == IMMA || opcode == DMMA)
        set_price(it, UNIT_TENSOR, products_per_cycle(it->step, card), card->mma_cycles);
    else if (opcode == SHFL || opcode == MATCH || opcode == REDUX || opcode == MOVM)
        set_price(it, UNIT_L1, card->shuffle_per_cycle, card->shuffle_cycles);
    else if (opcode >= FIRST_TEXTURE && opcode < LD) // taken to hit the L1, four lanes a cycle
        set_price(it, UNIT_L1, 4, card->l2_cycles / 2);
    else if (opcode >= F2F && opcode <= LAST_CONVERSION && opcode != MUFU && opcode != POPC)
        set_price(it, UNIT_SPECIAL, card->convert_per_cycle, card->sfu_cycles);
    else if (opcode >= FLO && opcode <= POPC)
        set_price(it, UNIT_SPECIAL, card->sfu_per_cycle, card->sfu_cycles);
    else if (opcode < FIRST_UNIFORM && it->kind == STEP_COMPUTE)
        set_price(it, UNIT_INTEGER, card->integer_per_cycle, card->fma_cycles);
    else // such as reading threadIdx or a parameter
        set_price(it, UNIT_INTEGER, INFINITY, card->shared_cycles);
}

// A jump's distance counts units of 4 bytes from the next instruction.
static void decode_flow(Instruction *instruction, Opcode opcode, Word word, uint32_t index) {
    int64_t distance = (int64_t)(bits(word, 34, 48) << 16) / (1 << 16);
    if (compiled_architecture >= HOPPER)
        distance = distance * 256 + (int64_t)bits(word, 16, 8);
    instruction->target = (uint32_t)(index + 1 + distance * 4 / WORD_BYTES);
    instruction->flow = opcode == BRA    ? FLOW_JUMP
                        : opcode == CALL ? FLOW_CALL
                        : opcode == RET  ? FLOW_RETURN
                        : opcode == EXIT ? FLOW_EXIT
                                         : FLOW_ON;
    // A jump may also have a second predicate, or be taken only by a warp that has diverged.
    if (instruction->flow != FLOW_ON)
        instruction->is_guarded |=
            bits(word, 87, 4) != ALWAYS || (opcode == BRA && bits(word, 32, 2));
}

static Instruction decode(Word word, uint32_t index, Step *step, const Card *card) {
    static const uint8_t SIZES[8] = {1, 1, 2, 2, 4, 8, 16, 16};
    Opcode opcode = (Opcode)bits(word, 0, 9);
    Instruction instruction = {step,
                               .stall = (uint8_t)fmax(1, (double)bits(word, 105, 4)),
                               .sets = (uint8_t)bits(word, 110, 3),
                               .holds = (uint8_t)bits(word, 113, 3),
                               .waits = (uint8_t)bits(word, 116, SCOREBOARDS),
                               .size =
                                   opcode == LDSM || opcode == STSM ? 0 : SIZES[bits(word, 73, 3)],
                               .is_guarded = bits(word, 12, 4) != ALWAYS,
                               .displacement = (uint32_t)bits(word, 40, 24)};
    decode_kind(&instruction, opcode);
    decode_price(&instruction, opcode, card);
    decode_flow(&instruction, opcode, word, index);
    return instruction;
}

// The last step on that line; the kernel's first if there is none.
static Step *step_on_line(const Code *code, Step *const *by_line, uint32_t line) {
    uint32_t low = 0, high = code->step_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (by_line[middle]->at->ptx_line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && by_line[low - 1]->at->ptx_line == line ? by_line[low - 1] : code->steps;
}

static int in_text_order(const void *a, const void *b) {
    return (int)(*(Step *const *)a)->at->id - (int)(*(Step *const *)b)->at->id;
}

void decode_instructions(Code *code, const Card *card) {
    Words words = cubin_read(code->kernel->module->cubin, code->kernel->function->name);
    AUTO_FREE Step **by_line = allocate(code->step_count, sizeof(Step *));
    for (uint32_t i = 0; i < code->step_count; i++)
        by_line[i] = &code->steps[i];
    qsort(by_line, code->step_count, sizeof(Step *), in_text_order);
    code->instruction_count = words.count;
    code->instructions = allocate(words.count + 1, sizeof(Instruction));
    for (uint32_t i = 0; i < words.count; i++) {
        Step *step = step_on_line(code, by_line, words.words[i].ptx_line);
        Instruction *instruction = &code->instructions[i];
        *instruction = decode(words.words[i], i, step, card);
        if (instruction->unit == UNIT_TENSOR || instruction->unit == UNIT_L1)
            step->unit = instruction->unit;
    }
    code->instructions[words.count] = (Instruction){code->steps, STEP_COMPUTE, .stall = 1,
                                                    .sets = NO_SCOREBOARD, .holds = NO_SCOREBOARD};
    free(words.words);
}
