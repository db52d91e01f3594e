// A kernel's code is the section .text.NAME. With -lineinfo, ptxas adds a DWARF line table that
// names each instruction's line of PTX. The cubin is nvcc's own output, so it is trusted.
#include "common/sim/estimate/cubin.h"

#include <elf.h>
#include <string.h>

#include "common/text.h"

// A cubin may lie at any address, so its records are copied out.
#define READ(type, at) (*(type *)memcpy(&(type){0}, (at), sizeof(type)))

static Elf64_Shdr section_at(const char *cubin, uint32_t index) {
    Elf64_Ehdr header = READ(Elf64_Ehdr, cubin);
    return READ(Elf64_Shdr, cubin + header.e_shoff + (size_t)index * header.e_shentsize);
}

// Its index; 0 if there is none.
static uint32_t find_section(const char *cubin, const char *name) {
    Elf64_Ehdr header = READ(Elf64_Ehdr, cubin);
    const char *names = cubin + section_at(cubin, header.e_shstrndx).sh_offset;
    for (uint32_t i = 1; i < header.e_shnum; i++)
        if (strcmp(names + section_at(cubin, i).sh_name, name) == 0)
            return i;
    return 0;
}

// ---- The line table ----

// The table is a small program that steps a line and an address (DWARF 2, section 6.2).
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };

typedef struct __attribute__((packed)) {
    uint32_t length;
    uint16_t version;
    uint32_t header_length;
    uint8_t address_unit, is_statement;
    int8_t line_base;
    uint8_t line_range, first_special;
    uint8_t argument_counts[]; // of opcodes 1 and up
} TableHeader;

// Seven bits a byte, lowest first.
static int64_t read_number(const uint8_t **at, bool is_signed) {
    int64_t value = 0, unit = 1;
    do {
        value += (**at & 0x7f) * unit;
        unit <<= 7;
    } while (*(*at)++ & 0x80);
    return is_signed && value >= unit / 2 ? value - unit : value;
}

// Runs the table from `at` to the end of that function's part.
static void run_table(const TableHeader *header, const uint8_t *at, uint64_t address, Words words) {
    int64_t line = 1;
    for (uint8_t opcode = *at++; opcode != EXTENDED; opcode = *at++) {
        int special = (opcode == CONST_ADD_PC ? UINT8_MAX : opcode) - header->first_special;
        if (special >= 0)
            address += (uint64_t)(special / header->line_range) * header->address_unit;
        if (opcode >= header->first_special) {
            line += header->line_base + special % header->line_range;
        } else if (opcode == ADVANCE_PC) {
            address += read_number(&at, false) * header->address_unit;
        } else if (opcode == ADVANCE_LINE) {
            line += read_number(&at, true);
        } else if (opcode == FIXED_ADVANCE_PC) {
            address += READ(uint16_t, at);
            at += sizeof(uint16_t);
        } else {
            for (int i = 0; i < header->argument_counts[opcode - 1]; i++)
                read_number(&at, false);
        }
        if ((opcode >= header->first_special || opcode == COPY) &&
            address / WORD_BYTES < words.count)
            words.words[address / WORD_BYTES].ptx_line = (uint32_t)line;
    }
}

// Each function's part of the table starts with its address, which a relocation ties to its symbol.
static void add_lines(const char *cubin, uint32_t text, Words words) {
    uint32_t table = find_section(cubin, ".nv_debug_line_sass");
    const char *program = cubin + section_at(cubin, table).sh_offset;
    for (uint32_t i = 1; table && i < READ(Elf64_Ehdr, cubin).e_shnum; i++) {
        Elf64_Shdr list = section_at(cubin, i);
        if ((list.sh_type != SHT_REL && list.sh_type != SHT_RELA) || list.sh_info != table)
            continue;
        const char *symbols = cubin + section_at(cubin, list.sh_link).sh_offset;
        for (uint64_t offset = 0; offset < list.sh_size; offset += list.sh_entsize) {
            const char *entry = cubin + list.sh_offset + offset;
            Elf64_Rel tie = READ(Elf64_Rel, entry);
            Elf64_Sym symbol = READ(Elf64_Sym, symbols + ELF64_R_SYM(tie.r_info) * sizeof symbol);
            const char *address = program + tie.r_offset;
            uint64_t addend = list.sh_type == SHT_RELA ? READ(uint64_t, entry + sizeof tie)
                                                       : READ(uint64_t, address);
            if (symbol.st_shndx == text)
                run_table((const TableHeader *)program, (const uint8_t *)address + sizeof addend,
                          symbol.st_value + addend, words);
        }
    }
    // The table has a row only where the line changes.
    for (uint32_t i = 1; i < words.count; i++)
        if (!words.words[i].ptx_line)
            words.words[i].ptx_line = words.words[i - 1].ptx_line;
}

Words cubin_read(const char *cubin, const char *kernel) {
    AUTO_FREE char *name = formatted(".text.%s", kernel);
    uint32_t text = cubin && memcmp(cubin, ELFMAG, SELFMAG) == 0 ? find_section(cubin, name) : 0;
    if (!text)
        return (Words){0};
    Elf64_Shdr section = section_at(cubin, text);
    Words words = {.count = (uint32_t)(section.sh_size / WORD_BYTES)};
    words.words = allocate(words.count, sizeof(Word));
    for (uint32_t i = 0; i < words.count; i++)
        memcpy(&words.words[i], cubin + section.sh_offset + (size_t)i * WORD_BYTES, WORD_BYTES);
    add_lines(cubin, text, words);
    return words;
}
