// The tokens of PTX. Any bytes give tokens, and the last token is always TOKEN_END.
#include "common/sim/ptx/lexer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 32 };

uint32_t lex_line(PtxLexer *lexer) {
    for (; lexer->start + lexer->counted < lexer->token.chars; lexer->counted++)
        lexer->breaks += lexer->start[lexer->counted] == '\n';
    return lexer->breaks + 1;
}

void lex_fail(PtxLexer *lexer, const char *format, ...) {
    char message[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_add(lexer->why, "line %u of the PTX: ", lex_line(lexer));
    text_add_inert(lexer->why, message, strlen(message));
    longjmp(*lexer->give_up, 1);
}

static const char *skip_space(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool is_word_char(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

// A dot word may hold "::", as .shared::cta does.
static const char *end_of_word(const char *at, bool is_dot_word) {
    while (is_word_char(*at) || (is_dot_word && at[0] == ':' && at[1] == ':'))
        at += *at == ':' ? 2 : 1;
    return at;
}

static const char *end_of_string(const char *at) {
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

static const char *read_number(const char *at, PtxToken *token) {
    char *end, prefix = at[0] == '0' ? (char)tolower((unsigned char)at[1]) : 0;
    if (prefix == 'f' || prefix == 'd') {
        token->kind = prefix == 'f' ? TOKEN_FLOAT : TOKEN_DOUBLE;
        token->bits = strtoull(at + 2, &end, 16);
        return end;
    }
    char after_digits = at[strspn(at, "0123456789")];
    if (after_digits == '.' || after_digits == 'e' || after_digits == 'E') {
        token->kind = TOKEN_DOUBLE;
        token->bits = double_bits(strtod(at, &end));
        return end;
    }
    token->kind = TOKEN_INTEGER;
    token->bits = prefix == 'b' ? strtoull(at + 2, &end, 2) : strtoull(at, &end, 0);
    return end + (*end == 'U');
}

PtxToken lex_take(PtxLexer *lexer) {
    const char *at = skip_space(lexer->rest), *end = at + 1;
    PtxToken taken = lexer->token, next = {.kind = TOKEN_SIGN, .chars = at};
    if (!*at) {
        next.kind = TOKEN_END;
        end = at;
    } else if (isdigit((unsigned char)*at)) {
        end = read_number(at, &next);
    } else if (is_word_char(*at) || ((*at == '%' || *at == '.') && is_word_char(at[1]))) {
        next.kind = *at == '.' ? TOKEN_DOT_WORD : TOKEN_NAME;
        end = end_of_word(at + 1, *at == '.');
    } else if (*at == '"') {
        next.kind = TOKEN_STRING;
        end = end_of_string(at + 1);
    }
    next.length = end - at;
    lexer->rest = end;
    lexer->token = next;
    return taken;
}

bool lex_is(PtxToken token, const char *spelling) {
    return token.chars[0] == spelling[0] && strlen(spelling) == token.length &&
           memcmp(token.chars, spelling, token.length) == 0;
}

bool lex_accept(PtxLexer *lexer, const char *spelling) {
    if (!lex_is(lexer->token, spelling))
        return false;
    lex_take(lexer);
    return true;
}

__attribute__((noreturn)) static void fail_expecting(PtxLexer *lexer, const char *what) {
    if (lexer->token.kind == TOKEN_END)
        lex_fail(lexer, "expected %s, but the text ends", what);
    lex_fail(lexer, "expected %s, not %.*s", what, (int)lexer->token.length, lexer->token.chars);
}

void lex_expect(PtxLexer *lexer, const char *spelling) {
    if (!lex_accept(lexer, spelling))
        fail_expecting(lexer, spelling);
}

PtxToken lex_name(PtxLexer *lexer) {
    if (lexer->token.kind != TOKEN_NAME)
        fail_expecting(lexer, "a name");
    return lex_take(lexer);
}

uint64_t lex_count(PtxLexer *lexer, uint64_t most) {
    if (lexer->token.kind != TOKEN_INTEGER)
        fail_expecting(lexer, "a whole number");
    if (lexer->token.bits > most)
        lex_fail(lexer, "%.*s is too large", (int)lexer->token.length, lexer->token.chars);
    return lex_take(lexer).bits;
}

void lex_skip_past(PtxLexer *lexer, const char *spelling) {
    while (!lex_accept(lexer, spelling))
        if (lex_take(lexer).kind == TOKEN_END)
            fail_expecting(lexer, spelling);
}

// ---- Arithmetic on literals, which inline PTX sometimes has ----

static bool read_expression(PtxLexer *lexer, PtxToken *number, int weakest, int depth);

static bool read_factor(PtxLexer *lexer, PtxToken *number, int depth) {
    if (depth > MAX_NESTING)
        return false;
    if (lex_accept(lexer, "("))
        return read_expression(lexer, number, 1, depth + 1) && lex_accept(lexer, ")");
    if (lex_is(lexer->token, "-") || lex_is(lexer->token, "~") || lex_is(lexer->token, "+")) {
        char sign = lex_take(lexer).chars[0];
        if (!read_factor(lexer, number, depth + 1))
            return false;
        if (sign == '-' && number->kind != TOKEN_INTEGER)
            number->bits ^= UINT64_C(1) << (number->kind == TOKEN_FLOAT ? 31 : 63);
        else if (sign != '+')
            number->bits = ~number->bits + (sign == '-');
        return true;
    }
    *number = lexer->token;
    if (lex_is(*number, "WARP_SZ")) {
        number->kind = TOKEN_INTEGER;
        number->bits = 32;
    }
    if (number->kind < TOKEN_INTEGER || number->kind > TOKEN_DOUBLE)
        return false;
    lex_take(lexer);
    return true;
}

// How tightly an operator binds; 0 for any other token.
static int strength_of(PtxToken token) {
    static const char *const LEVELS[] = {"|", "&", "<>", "+-", "*/"};
    for (int i = 0; token.kind == TOKEN_SIGN && i < (int)COUNT_OF(LEVELS); i++)
        if (strchr(LEVELS[i], token.chars[0]))
            return i + 1;
    return 0;
}

static uint64_t apply(char sign, uint64_t a, uint64_t b) {
    switch (sign) {
    case '|':
        return a | b;
    case '&':
        return a & b;
    case '<':
        return a << b % 64;
    case '>':
        return (uint64_t)((int64_t)a >> b % 64);
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        return b == 0 || b == UINT64_MAX ? a * b : (uint64_t)((int64_t)a / (int64_t)b);
    }
}

static bool read_expression(PtxLexer *lexer, PtxToken *number, int weakest, int depth) {
    if (!read_factor(lexer, number, depth))
        return false;
    for (int strength; (strength = strength_of(lexer->token)) >= weakest;) {
        char sign = lex_take(lexer).chars[0];
        PtxToken right;
        if ((sign == '<' || sign == '>') && !lex_accept(lexer, sign == '<' ? "<" : ">"))
            return false;
        if (!read_expression(lexer, &right, strength + 1, depth + 1) ||
            number->kind != TOKEN_INTEGER || right.kind != TOKEN_INTEGER)
            return false;
        number->bits = apply(sign, number->bits, right.bits);
    }
    return true;
}

bool lex_number(PtxLexer *lexer, PtxToken *number) {
    return read_expression(lexer, number, 1, 0);
}

uint64_t lex_bits_as(PtxToken number, PtxType type) {
    if (number.kind == TOKEN_DOUBLE && bits_of(type) == 32)
        return float_bits((float)double_from(number.bits));
    if (number.kind == TOKEN_FLOAT && type == TYPE_f64)
        return double_bits(float_from((uint32_t)number.bits));
    return number.bits;
}

PtxType lex_type(const char *word, size_t length) {
    for (int type = TYPE_pred; type < TYPE_COUNT; type++)
        if (lex_is((PtxToken){.chars = word, .length = length}, TYPES[type].name))
            return type;
    return TYPE_none;
}
