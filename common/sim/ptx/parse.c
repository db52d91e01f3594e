// Reads a module: its directives, its functions and their statements. Bad text gives a message
// and never a crash.
#include <stdlib.h>
#include <string.h>

#include "common/sim/ptx/declarations.h"
#include "common/sim/ptx/decode.h"
#include "common/sim/ptx/rank.h"

// ---- Source lines ----

// nvcc lists the files last, so a file is often used before it has a path.
static PtxFile *file_numbered(PtxParser *parser, uint32_t number) {
    PtxSymbol *note = names_note(parser, "file %u", number);
    if (!note->object) {
        PtxFile *file = ptx_keep(parser->module, 1, sizeof *file);
        *file = (PtxFile){.path = "", .next = parser->module->files};
        note->object = parser->module->files = file;
    }
    return note->object;
}

// Undoes the escapes of a quoted path: \\, \" and three octal digits for a byte outside ASCII.
static const char *unquote(PtxModule *module, PtxToken string) {
    char *path = ptx_keep(module, string.length, 1), *to = path;
    for (const char *at = string.chars + 1; at < string.chars + string.length - 1; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            *to++ = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
            at += 3;
        } else {
            at += *at == '\\';
            *to++ = *at;
        }
    }
    return path;
}

static void read_file(PtxParser *parser) {
    PtxLexer *lexer = &parser->lexer;
    PtxFile *file = file_numbered(parser, lex_count(lexer, UINT32_MAX));
    if (lexer->token.kind != TOKEN_STRING)
        lex_fail(lexer, "expected a file's name in quotes");
    file->path = unquote(parser->module, lex_take(lexer));
    while (lex_accept(lexer, ","))
        lex_count(lexer, UINT64_MAX); // its time and size
}

// Reads "file line column" into `place`. Returns the note of the last .loc with those three.
static PtxSymbol *read_position(PtxParser *parser, PtxPlace *place) {
    uint32_t file = lex_count(&parser->lexer, UINT32_MAX);
    place->file = file_numbered(parser, file);
    place->line = lex_count(&parser->lexer, UINT32_MAX);
    uint32_t column = lex_count(&parser->lexer, UINT32_MAX);
    return names_note(parser, "line %u %u %u", file, place->line, column);
}

// `inlined_at` gives only the nearest caller. That caller's own .loc came earlier and gives the
// next.
static void read_location(PtxParser *parser) {
    PtxLexer *lexer = &parser->lexer;
    PtxPlace *place = ptx_keep(parser->module, 2, sizeof *place), *caller = place + 1;
    PtxSymbol *note = read_position(parser, place);
    while (lex_accept(lexer, ",")) {
        if (lex_accept(lexer, "inlined_at")) {
            const PtxSymbol *earlier = read_position(parser, caller);
            place->inlined_at = earlier->object ? earlier->object : caller;
        } else {
            lex_expect(lexer, "function_name");
            lex_take(lexer);
            if (lex_accept(lexer, "+"))
                lex_count(lexer, UINT64_MAX);
        }
    }
    parser->place = note->object = place;
}

// ---- A function's body ----

static void read_label(PtxParser *parser, PtxToken name) {
    PtxLexer *lexer = &parser->lexer;
    PtxSymbol *label = names_define(parser, name, SYMBOL_LABEL);
    label->offset = parser->function->instruction_count;
    if (lex_accept(lexer, ".callprototype") || lex_accept(lexer, ".calltargets")) {
        lex_skip_past(lexer, ";");
    } else if (lex_accept(lexer, ".branchtargets")) {
        label->kind = SYMBOL_LABEL_LIST;
        do {
            label->object = ptx_grow(parser->module, label->object, label->size, sizeof(PtxToken));
            ((PtxToken *)label->object)[label->size++] = lex_name(lexer);
        } while (lex_accept(lexer, ","));
        lex_expect(lexer, ";");
    }
}

static bool is_at_label(const PtxLexer *lexer) {
    PtxLexer ahead = *lexer;
    return lex_take(&ahead).kind == TOKEN_NAME && lex_is(ahead.token, ":");
}

static void read_statement(PtxParser *parser) {
    PtxLexer *lexer = &parser->lexer;
    if (lex_accept(lexer, "{")) {
        names_open_scope(parser);
    } else if (lex_accept(lexer, "}")) {
        names_close_scope(parser);
    } else if (lex_accept(lexer, ".loc")) {
        read_location(parser);
    } else if (lex_accept(lexer, ".pragma") || lex_is(lexer->token, ";")) {
        lex_skip_past(lexer, ";");
    } else if (is_at_label(lexer)) {
        PtxToken name = lex_take(lexer);
        lex_take(lexer);
        read_label(parser, name);
    } else if (!ptx_read_declaration(parser, false)) {
        ptx_read_instruction(parser);
    }
}

static const PtxSymbol *find_label(PtxParser *parser, const PtxJump *jump, PtxToken name,
                                   bool may_be_list) {
    const PtxSymbol *label = names_find(parser, jump->scope, name);
    if (!label ||
        (label->kind != SYMBOL_LABEL && !(may_be_list && label->kind == SYMBOL_LABEL_LIST)))
        lex_fail(&parser->lexer, "%.*s is no label in %s", (int)name.length, name.chars,
                 parser->function->name);
    return label;
}

static void resolve_jump(PtxParser *parser, const PtxJump *jump) {
    PtxInstruction *all = parser->function->instructions, *branch = &all[jump->instruction];
    const PtxSymbol *label = find_label(parser, jump, jump->label, true);
    bool is_list = label->kind == SYMBOL_LABEL_LIST;
    const PtxToken *names = is_list ? label->object : &jump->label;
    branch->target_count = is_list ? label->size : 1;
    branch->targets = ptx_keep(parser->module, branch->target_count, sizeof(void *));
    for (uint32_t i = 0; i < branch->target_count; i++)
        branch->targets[i] = &all[find_label(parser, jump, names[i], false)->offset];
}

static void read_body(PtxParser *parser) {
    const PtxNameScope *heading = parser->scope;
    parser->jumps = NULL;
    parser->place = NULL;
    parser->next_predicate = 0;
    names_open_scope(parser);
    while (parser->scope != heading)
        read_statement(parser);
    ptx_end_instructions(parser);
    for (const PtxJump *jump = parser->jumps; jump; jump = jump->next)
        resolve_jump(parser, jump);
    ptx_rank_instructions(parser->function);
    parser->function->is_defined = true;
}

// ---- A function's heading ----

static void read_parameters(PtxParser *parser) {
    PtxFunction *function = parser->function;
    if (!lex_accept(&parser->lexer, "(") || lex_accept(&parser->lexer, ")"))
        return;
    do {
        function->parameters = ptx_grow(parser->module, function->parameters,
                                        function->parameter_count, sizeof(PtxParameter));
        function->parameters[function->parameter_count++] = ptx_read_parameter(parser);
    } while (lex_accept(&parser->lexer, ","));
    lex_expect(&parser->lexer, ")");
}

// Such as .maxntid 256, 1, 1. The others guide ptxas and do not change what a kernel does.
static void read_limits(PtxLexer *lexer, PtxFunction *function) {
    while (lexer->token.kind == TOKEN_DOT_WORD) {
        PtxToken word = lex_take(lexer);
        uint32_t numbers[3] = {1, 1, 1};
        if (lex_is(word, ".pragma"))
            lex_skip_past(lexer, ";");
        for (int i = 0; i < 3 && lexer->token.kind == TOKEN_INTEGER; i++) {
            numbers[i] = lex_count(lexer, UINT32_MAX);
            lex_accept(lexer, ",");
        }
        if (lex_is(word, ".maxntid"))
            memcpy(function->max_threads, numbers, sizeof numbers);
        if (lex_is(word, ".reqntid"))
            memcpy(function->required_threads, numbers, sizeof numbers);
    }
}

// A function may be declared before it is defined. Both must give the same PtxFunction.
static PtxFunction *function_named(PtxParser *parser, PtxToken name) {
    PtxNameScope *heading = parser->scope;
    PtxSymbol *symbol = names_find(parser, heading->outer, name);
    if (symbol && symbol->kind == SYMBOL_FUNCTION)
        return symbol->object;
    PtxFunction *function = ptx_keep(parser->module, 1, sizeof *function);
    function->name = ptx_keep_string(parser->module, name.chars, name.length);
    function->address =
        ((uint64_t)WINDOW_FUNCTIONS << 32) + 16 * (uint64_t)++parser->function_count;
    *parser->last_function = function;
    parser->last_function = &function->next;
    parser->scope = heading->outer;
    names_define(parser, name, SYMBOL_FUNCTION)->object = function;
    parser->scope = heading;
    return function;
}

static void read_function(PtxParser *parser, bool is_kernel) {
    PtxLexer *lexer = &parser->lexer;
    PtxFunction *heading = ptx_keep(parser->module, 1, sizeof *heading);
    *heading = (PtxFunction){.name = "a function", .is_kernel = is_kernel};
    parser->function = heading;
    names_open_scope(parser);
    if (!is_kernel && lex_accept(lexer, "(")) {
        heading->result = ptx_read_parameter(parser);
        lex_expect(lexer, ")");
    }
    PtxFunction *function = function_named(parser, lex_name(lexer));
    read_parameters(parser);
    read_limits(lexer, heading);
    if (!function->is_defined) {
        heading->name = function->name;
        heading->address = function->address;
        heading->next = function->next;
        heading->register_bytes = ROW_FIRST_FREE;
        *function = *heading;
    }
    if (!lex_accept(lexer, ";")) {
        if (function->is_defined)
            lex_fail(lexer, "%s is defined twice", function->name);
        lex_expect(lexer, "{");
        parser->function = function;
        read_body(parser);
    }
    names_close_scope(parser);
    parser->function = NULL;
}

// ---- The module ----

static void read_target(PtxParser *parser) {
    do {
        PtxToken name = lex_name(&parser->lexer);
        if (starts_with(name.chars, "sm_"))
            parser->module->target = (int)(strtoul(name.chars + 3, NULL, 10) % 10000);
    } while (lex_accept(&parser->lexer, ","));
}

static void read_directive(PtxParser *parser) {
    PtxLexer *lexer = &parser->lexer;
    bool is_extern = lex_accept(lexer, ".extern");
    while (lex_accept(lexer, ".visible") || lex_accept(lexer, ".weak") ||
           lex_accept(lexer, ".common"))
        continue;
    if (lex_accept(lexer, ".target")) {
        read_target(parser);
    } else if (lex_accept(lexer, ".address_size")) {
        lex_expect(lexer, "64");
    } else if (lex_accept(lexer, ".file")) {
        read_file(parser);
    } else if (lex_accept(lexer, ".section")) {
        lex_skip_past(lexer, "}"); // tables for a debugger
    } else if (lex_accept(lexer, ".pragma") || lex_accept(lexer, ".alias")) {
        lex_skip_past(lexer, ";");
    } else if (lex_is(lexer->token, ".entry") || lex_is(lexer->token, ".func")) {
        read_function(parser, lex_is(lex_take(lexer), ".entry"));
    } else if (!ptx_read_declaration(parser, is_extern)) {
        lex_fail(lexer, "expected a variable or a function, not %.*s", (int)lexer->token.length,
                 lexer->token.chars);
    }
}

static bool read_module(PtxParser *parser) {
    if (setjmp(*parser->lexer.give_up))
        return false;
    names_open_scope(parser);
    lex_take(&parser->lexer);
    lex_expect(&parser->lexer, ".version");
    lex_take(&parser->lexer);
    while (parser->lexer.token.kind != TOKEN_END)
        read_directive(parser);
    return true;
}

PtxModule *ptx_parse(const char *text, size_t length, Text *why) {
    PtxModule *module = allocate(1, sizeof *module);
    module->slot_count = PTX_FIRST_STATIC_SLOT;
    char *copy = memcpy(allocate(length + 1, 1), text, length);
    jmp_buf give_up;
    PtxParser parser = {
        .lexer = {.start = copy, .rest = copy, .why = why, .give_up = &give_up},
        .module = module,
        .buckets = allocate(NAME_BUCKETS, sizeof(void *)),
        .last_variable = &module->variables,
        .last_function = &module->functions,
    };
    if (!read_module(&parser)) {
        ptx_free(module);
        module = NULL;
    }
    free(parser.buckets);
    free(copy);
    return module;
}
