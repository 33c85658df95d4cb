// A reader of 64-bit ELF files in memory, in the host's byte order. It trusts nothing in the file
// and needs no alignment. Everything that it returns points into the caller's bytes.
#pragma once

#include "base/error.h"

#include <elf.h>

typedef struct {
  const uint8_t *data;
  size_t size;
} Bytes;

typedef struct {
  Bytes file;
  Elf64_Ehdr header;
  size_t section_count;
} Elf;

typedef struct {
  const char *name;
  Elf64_Shdr header;
  Bytes contents; // empty for a section that takes no room in the file
} ElfSection;

typedef struct {
  const char *name;
  Elf64_Sym entry;
} ElfSymbol;

typedef struct {
  Bytes entries, names;
  size_t count;
} ElfSymbolTable;

bool elf_has_magic(Bytes bytes);

// Checks that every section and segment lies inside `file`, which may go on after the ELF data.
MUST_USE Error *elf_open(Bytes file, Elf *elf);

ElfSection elf_section(const Elf *elf, size_t index);
bool elf_find_section(const Elf *elf, const char *name, ElfSection *section);
Elf64_Phdr elf_segment(const Elf *elf, size_t index);

// The first table of `type`, SHT_SYMTAB or SHT_DYNSYM. It is empty if there is none.
ElfSymbolTable elf_symbol_table(const Elf *elf, uint32_t type);
ElfSymbol elf_symbol(const ElfSymbolTable *table, size_t index);
// A symbol's initial value. Empty if the file does not hold it, as for zero-filled data.
Bytes elf_symbol_contents(const Elf *elf, const ElfSymbol *symbol);

// The release of the clang or flang that has signed the file, or 0.
unsigned elf_llvm_release(const Elf *elf);

// The description of the first note of `type` from `owner`, or nothing.
Bytes elf_find_note(const Elf *elf, const char *owner, uint32_t type);
