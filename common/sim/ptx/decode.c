// Finds the row of opcodes.h that fits an instruction's name, types and arguments.
#include "common/sim/ptx/decode.h"

#include <string.h>

#include "common/sim/ptx/arguments.h"
#include "common/sim/ptx/lanes.h"
#include "common/sim/ptx/modifiers.h"
#include "common/sim/ptx/opcodes.h"

enum { MAX_NAME = 160 };

static const PtxOpcode *const TABLES[] = {
    PTX_MOVES,       PTX_INTEGERS,     PTX_REALS,     PTX_BITS,         PTX_COMPARISONS,
    PTX_CONVERSIONS, PTX_CONTROL,      PTX_BARRIERS,  PTX_COLLECTIVES,  PTX_ATOMICS,
    PTX_TEXTURES,    PTX_ASYNC_COPIES, PTX_MBARRIERS, PTX_MATRIX_MOVES, PTX_MATRIX_SUMS,
};

static bool is_named(const PtxInstruction *at, const char *opcode) {
    if (at->name[0] != opcode[0] || !starts_with(at->name, opcode))
        return false;
    char next = at->name[strlen(opcode)];
    return next == '.' || next == '\0';
}

static bool is_kind(const PtxTerm *term, PtxSymbolKind kind) {
    return term->symbol && term->symbol->kind == kind;
}

static bool fits(PtxParser *parser, const PtxArguments *arguments, const PtxOpcode *opcode,
                 PtxInstruction *at) {
    if (!ptx_read_modifiers(at->name + strlen(opcode->name), at) ||
        (opcode->kinds && !(opcode->kinds & TYPES[at->types[0]].kind)) ||
        !ptx_bind_arguments(parser, arguments, opcode->signature, at))
        return false;
    at->run = opcode->run;
    at->compute = opcode->compute;
    if (opcode->prepare && !opcode->prepare(at))
        return false;
    if (!at->run)
        at->run = ptx_runner_for(at);
    return true;
}

static bool decode_from_tables(PtxParser *parser, const PtxArguments *arguments,
                               PtxInstruction *at) {
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        for (const PtxOpcode *opcode = TABLES[i]; opcode->name; opcode++) {
            if (!is_named(at, opcode->name))
                continue;
            PtxInstruction attempt = *at;
            if (fits(parser, arguments, opcode, &attempt)) {
                *at = attempt;
                return true;
            }
        }
    }
    return false;
}

// `bra label` or `brx.idx index, list`.
static bool decode_branch(PtxParser *parser, PtxArguments *arguments, PtxInstruction *at) {
    if (arguments->count == 0)
        return false;
    const PtxArgument *label = &arguments->list[--arguments->count];
    if (label->terms->token.kind != TOKEN_NAME ||
        !ptx_bind_arguments(parser, arguments, is_named(at, "bra") ? "" : "u", at))
        return false;
    PtxJump *jump = ptx_keep(parser->module, 1, sizeof *jump);
    *jump = (PtxJump){parser->function->instruction_count - 1, label->terms->token, parser->scope,
                      parser->jumps};
    parser->jumps = jump;
    at->run = ptx_run_branch;
    return true;
}

static bool read_passed(const PtxArgument *list, PtxParameter *passed) {
    for (int i = 0; i < list->count; i++) {
        if (!is_kind(&list->terms[i], SYMBOL_CALL_PARAMETER))
            return false;
        passed[i] = (PtxParameter){list->terms[i].symbol->offset, list->terms[i].symbol->size};
    }
    return true;
}

// `call (result), function, (arguments), prototype`. Only the function must be there.
static bool decode_call(PtxParser *parser, PtxArguments *arguments, PtxInstruction *at) {
    PtxCallSite *site = ptx_keep(parser->module, 1, sizeof *site);
    const PtxArgument *next = arguments->list, *end = next + arguments->count;
    if (next < end && next->bracket == '(' &&
        (next->count > 1 || !read_passed(next++, &site->result)))
        return false;
    if (next == end || next->count != 1)
        return false;
    PtxArgument callee = *next++;
    if (next < end && next->bracket == '(') {
        site->argument_count = next->count;
        site->arguments = ptx_keep(parser->module, next->count, sizeof(PtxParameter));
        if (!read_passed(next, site->arguments))
            return false;
    }
    at->call = site;
    at->run = ptx_run_call;
    if (is_kind(callee.terms, SYMBOL_FUNCTION)) {
        site->callee = callee.terms->symbol->object;
        ptx_note_use(parser, callee.terms->symbol);
        return true;
    }
    parser->function->calls_indirectly = true;
    arguments->list[0] = callee;
    arguments->count = 1;
    return ptx_bind_arguments(parser, arguments, "l", at);
}

// The name that a mov or cvt reads, if nothing declares it. It may be a special register.
static const PtxTerm *undeclared_source(const PtxArguments *arguments, const PtxInstruction *at) {
    if (arguments->count != 2 || !(is_named(at, "mov") || is_named(at, "cvt")))
        return NULL;
    const PtxTerm *source = arguments->list[1].terms;
    return !source->symbol && source->token.kind == TOKEN_NAME ? source : NULL;
}

static bool decode_special(PtxParser *parser, PtxArguments *arguments, const PtxTerm *source,
                           PtxInstruction *at) {
    arguments->count = 1;
    if (ptx_read_modifiers(at->name + strlen("mov"), at) &&
        ptx_bind_arguments(parser, arguments, "0=", at) &&
        ptx_prepare_special(at, source->token.chars, source->token.length, source->part))
        return true;
    at->name = ptx_keep_string(parser->module, source->token.chars, source->token.length);
    return false;
}

// Follows the result of activemask through moves, to the warp operations that use it as their mask.
static void trace_activemask(const PtxArguments *arguments, PtxInstruction *at) {
    if (arguments->term_count == 0)
        return;
    const PtxSymbol *last = arguments->terms[arguments->term_count - 1].symbol;
    at->mask_is_activemask = last && last->holds_activemask;
    if (at->result_count > 0 && arguments->terms[0].symbol)
        arguments->terms[0].symbol->holds_activemask =
            is_named(at, "activemask") || (is_named(at, "mov") && at->mask_is_activemask);
}

static bool decode(PtxParser *parser, PtxInstruction *at) {
    PtxArguments arguments;
    if (!ptx_read_arguments(parser, &arguments))
        return false;
    if (is_named(at, "bra") || is_named(at, "brx.idx"))
        return decode_branch(parser, &arguments, at);
    if (is_named(at, "call"))
        return decode_call(parser, &arguments, at);
    const PtxTerm *special = undeclared_source(&arguments, at);
    if (special)
        return decode_special(parser, &arguments, special, at);
    if (!decode_from_tables(parser, &arguments, at))
        return false;
    trace_activemask(&arguments, at);
    return true;
}

static PtxInstruction *add_instruction(PtxParser *parser) {
    PtxFunction *function = parser->function;
    function->instructions = ptx_grow(parser->module, function->instructions,
                                      function->instruction_count, sizeof(PtxInstruction));
    PtxInstruction *at = &function->instructions[function->instruction_count++];
    at->id = parser->module->instruction_count++;
    at->place = parser->place;
    at->ptx_line = lex_line(&parser->lexer);
    return at;
}

static PtxOperand read_guard(PtxParser *parser) {
    bool negated = lex_accept(&parser->lexer, "!");
    PtxSymbol *symbol = names_find(parser, parser->scope, lex_name(&parser->lexer));
    if (!symbol || symbol->kind != SYMBOL_REGISTER || symbol->type != TYPE_pred)
        lex_fail(&parser->lexer, "expected a predicate after @");
    PtxOperand guard = names_register(parser, symbol);
    guard.type = TYPE_pred;
    guard.negated = negated;
    return guard;
}

static const char *read_name(PtxParser *parser) {
    char name[MAX_NAME];
    size_t length = 0;
    for (PtxToken word = lex_name(&parser->lexer);; word = lex_take(&parser->lexer)) {
        if (word.length > MAX_NAME - length)
            lex_fail(&parser->lexer, "an instruction's name is too long");
        memcpy(name + length, word.chars, word.length);
        length += word.length;
        if (parser->lexer.token.kind != TOKEN_DOT_WORD)
            return ptx_keep_string(parser->module, name, length);
    }
}

void ptx_read_instruction(PtxParser *parser) {
    PtxInstruction *at = add_instruction(parser);
    if (lex_accept(&parser->lexer, "@"))
        at->guard = read_guard(parser);
    at->name = read_name(parser);
    if (!decode(parser, at)) {
        at->is_unsupported = true;
        at->run = ptx_run_unsupported;
    }
    lex_skip_past(&parser->lexer, ";");
}

void ptx_end_instructions(PtxParser *parser) {
    PtxInstruction *at = add_instruction(parser);
    at->name = "ret";
    at->run = ptx_run_return;
    // A warp looks at the instruction after the one that it has run, so one more must exist.
    PtxFunction *function = parser->function;
    function->instructions = ptx_grow(parser->module, function->instructions,
                                      function->instruction_count, sizeof(PtxInstruction));
}
