// Cuts PTX into tokens. A word ends at a dot, so `ld.global.f32` is a name and two dot words, and
// `.reg.b32` is the same as `.reg .b32`.
#pragma once

#include <setjmp.h>

#include "common/sim/ptx/types.h"
#include "common/text.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_DOT_WORD,
    TOKEN_INTEGER,
    TOKEN_FLOAT,  // 0f3F800000; `bits` are a float's
    TOKEN_DOUBLE, // 0d3FF0000000000000 or 1.0; `bits` are a double's
    TOKEN_STRING,
    TOKEN_SIGN, // any other single character
} PtxTokenKind;

typedef struct {
    PtxTokenKind kind;
    const char *chars;
    size_t length;
    uint64_t bits;
} PtxToken;

typedef struct {
    const char *start, *rest; // the text ends with a NUL
    PtxToken token;           // the next one
    Text *why;
    jmp_buf *give_up;
    size_t counted;  // the characters that lex_line has passed,
    uint32_t breaks; // and the newlines among them
} PtxLexer;

// The line of the next token, from 1.
uint32_t lex_line(PtxLexer *lexer);

// Writes "line 12 of the PTX: ..." to `why`, and jumps to `give_up`.
PRINTF_LIKE(2) __attribute__((noreturn)) void lex_fail(PtxLexer *lexer, const char *format, ...);

// Returns the next token and moves past it.
PtxToken lex_take(PtxLexer *lexer);

bool lex_is(PtxToken token, const char *spelling);
bool lex_accept(PtxLexer *lexer, const char *spelling); // takes it only if it is next
void lex_expect(PtxLexer *lexer, const char *spelling);
PtxToken lex_name(PtxLexer *lexer);
uint64_t lex_count(PtxLexer *lexer, uint64_t most);
void lex_skip_past(PtxLexer *lexer, const char *spelling);

// A literal, or integer arithmetic on literals such as (4 * 8 + 1). False if it is neither.
bool lex_number(PtxLexer *lexer, PtxToken *number);

// The bits of a number when it is used as `type`.
uint64_t lex_bits_as(PtxToken number, PtxType type);

// The type that a word spells, without its dot; TYPE_none if it spells none.
PtxType lex_type(const char *word, size_t length);
