// The parser's state, and what each name stands for in each { } scope.
#pragma once

#include "common/sim/ptx/instruction.h"
#include "common/sim/ptx/lexer.h"
#include "common/sim/ptx/storage.h"

typedef struct PtxNameScope {
    struct PtxNameScope *outer;
    uint32_t call_bytes; // in use when it opened. Its own are free again when it closes
    int depth;
} PtxNameScope;

typedef enum {
    SYMBOL_REGISTER,
    SYMBOL_REGISTER_RANGE, // %r<100>, under the name %r
    SYMBOL_VARIABLE,
    SYMBOL_FUNCTION,
    SYMBOL_LOCAL,
    SYMBOL_CALL_PARAMETER,
    SYMBOL_KERNEL_PARAMETER,
    SYMBOL_LABEL,
    SYMBOL_LABEL_LIST, // .branchtargets
    SYMBOL_NOTE,       // see names_note
} PtxSymbolKind;

typedef struct PtxSymbol {
    PtxSymbolKind kind;
    PtxToken name;
    const PtxNameScope *scope;
    PtxType type;
    uint32_t offset; // a register's row (0 until it is used), a variable's start, a label's index
    uint32_t size;   // bytes; or how many registers or labels
    bool holds_activemask;
    void *object; // the PtxVariable, the PtxFunction, or a list's PtxTokens
    struct PtxSymbol *next;
} PtxSymbol;

// A branch whose label may not have been seen yet.
typedef struct PtxJump {
    uint32_t instruction;
    PtxToken label;
    const PtxNameScope *scope;
    struct PtxJump *next;
} PtxJump;

enum { NAME_BUCKETS = 1 << 16 };

typedef struct {
    PtxLexer lexer;
    PtxModule *module;
    PtxNameScope *scope;
    PtxSymbol **buckets;
    PtxVariable **last_variable;
    PtxFunction **last_function;
    uint32_t function_count;
    // Of the function being read:
    PtxFunction *function;
    const PtxPlace *place;
    PtxJump *jumps;
    uint32_t call_bytes, next_predicate;
} PtxParser;

void names_open_scope(PtxParser *parser);
void names_close_scope(PtxParser *parser);
PtxSymbol *names_define(PtxParser *parser, PtxToken name, PtxSymbolKind kind);

// Looks in `scope` and then in those around it. NULL if the name means nothing.
PtxSymbol *names_find(PtxParser *parser, const PtxNameScope *scope, PtxToken name);

// The same table remembers other things under keys that we make up. A new note is all zeros.
PRINTF_LIKE(2) PtxSymbol *names_note(PtxParser *parser, const char *format, ...);

// The row of a register or of a literal. Rows are given out on first use.
PtxOperand names_register(PtxParser *parser, PtxSymbol *symbol);
PtxOperand names_constant(PtxParser *parser, PtxValue value, PtxType type);
