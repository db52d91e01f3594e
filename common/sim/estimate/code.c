// Makes a kernel's Code: numbers its registers, and runs each stage of the study.
#include "common/sim/estimate/code.h"

#include <stdlib.h>
#include <string.h>

#include "common/sim/estimate/stretches.h"

enum { WORD_BYTES = 4 };

bool step_is(const Step *step, const char *names) {
    const char *name = step->at->name;
    while (*names) {
        size_t length = strcspn(names, " ");
        if (strncmp(name, names, length) == 0 && (name[length] == '.' || name[length] == '\0'))
            return true;
        names += length + (names[length] == ' ');
    }
    return false;
}

int64_t literal_of(const Code *code, const PtxOperand *operand) {
    const char *row = code->kernel->module->ptx->constant_rows + operand->offset;
    return operand->width == 8 ? *(const int64_t *)row : *(const int32_t *)row;
}

static bool is_register(const PtxOperand *operand) {
    return operand->pool == POOL_REGISTERS && operand->offset >= ROW_FIRST_FREE;
}

uint32_t step_register(const Code *code, const Step *step, const PtxOperand *operand) {
    for (int i = 0; is_register(operand) && i < step->output_count + step->input_count; i++)
        if (code->registers[step->outputs[i]].operand->offset == operand->offset)
            return step->outputs[i];
    return 0;
}

// `numbers` holds those that this function's registers have been given, by their offsets.
static uint32_t number_of(Code *code, uint32_t *numbers, const PtxOperand *operand) {
    uint32_t *number = &numbers[operand->offset / WORD_BYTES];
    if (!*number) {
        *number = code->register_count++;
        code->registers[*number].operand = operand;
    }
    return *number;
}

static void list_registers(Code *code, Step *step, uint32_t *numbers) {
    const PtxInstruction *at = step->at;
    uint32_t *next = step->outputs = allocate(at->operand_count + 1, sizeof *next);
    for (int i = 0; i <= at->operand_count; i++) {
        const PtxOperand *operand = i < at->operand_count ? &at->operands[i] : &at->guard;
        if (!is_register(operand))
            continue;
        *next = number_of(code, numbers, operand);
        Register *used = &code->registers[*next++];
        if (i < at->result_count) {
            used->writes++;
            step->output_count++;
        } else {
            step->input_count++;
        }
    }
    step->inputs = step->outputs + step->output_count;
}

static void add_function(Code *code, const PtxFunction *function) {
    size_t most_registers = function->register_bytes / WORD_BYTES + 1;
    AUTO_FREE uint32_t *numbers = allocate(most_registers, sizeof *numbers);
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        Step *step = &code->steps[code->step_count++];
        step->at = &function->instructions[i];
        code->step_of[step->at->id] = step;
        list_registers(code, step, numbers);
    }
}

static void add_functions(Code *code) {
    const PtxModule *module = code->kernel->module->ptx;
    size_t steps = 0, operands = 1;
    for (const PtxFunction *function = module->functions; function; function = function->next) {
        if (function->is_kernel && function != code->kernel->function)
            continue;
        steps += function->instruction_count;
        for (uint32_t i = 0; i < function->instruction_count; i++)
            operands += function->instructions[i].operand_count + 1;
    }
    code->steps = allocate(steps, sizeof(Step));
    code->step_of = allocate(module->instruction_count, sizeof(Step *));
    code->registers = allocate(operands, sizeof(Register));
    code->register_count = 1;
    add_function(code, code->kernel->function);
    for (const PtxFunction *function = module->functions; function; function = function->next)
        if (!function->is_kernel)
            add_function(code, function);
}

Code *code_of(const Kernel *kernel, const Card *card) {
    static Code *made;
    for (Code *code = made; code; code = code->next)
        if (code->kernel == kernel)
            return code;
    Code *code = allocate(1, sizeof *code);
    *code = (Code){.kernel = kernel, .next = made};
    add_functions(code);
    for (Step *step = code->steps; step < code->steps + code->step_count; step++) {
        describe_step(code, step);
        for (uint32_t i = 0; i < step->at->target_count; i++)
            code->step_of[step->at->targets[i]->id]->is_target = true;
    }
    find_steering(code);
    find_loops(code);
    decode_instructions(code, card);
    find_stretches(code);
    find_landmarks(code);
    return made = code;
}
