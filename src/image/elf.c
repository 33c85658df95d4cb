#include "image/elf.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

static Error *damaged(const char *what) {
  return error_new(ERROR_DAMAGED, "the ELF file is damaged or cut short: %s", what);
}

static Elf64_Shdr section_header(const Elf *elf, size_t index) {
  Elf64_Shdr header;
  memcpy(&header, elf->file.data + elf->header.e_shoff + index * sizeof header, sizeof header);
  return header;
}

// Cubins describe a kernel's shared and local memory in sections of NVIDIA's own types, whose size
// is that of the memory and not of anything in the file.
static bool takes_room(const Elf *elf, const Elf64_Shdr *section) {
  if (section->sh_type == SHT_NOBITS || section->sh_type == SHT_NULL) return false;
  return !(elf->header.e_machine == EM_CUDA && section->sh_type >= SHT_LOPROC &&
           !fits_in(section->sh_offset, section->sh_size, elf->file.size));
}

static Bytes section_contents(const Elf *elf, size_t index) {
  if (index >= elf->section_count) return (Bytes){0};
  Elf64_Shdr header = section_header(elf, index);
  if (!takes_room(elf, &header)) return (Bytes){0};
  return (Bytes){elf->file.data + header.sh_offset, header.sh_size};
}

static const char *string_at(Bytes strings, size_t offset) {
  if (offset >= strings.size || !memchr(strings.data + offset, 0, strings.size - offset)) return "";
  return (const char *)strings.data + offset;
}

bool elf_has_magic(Bytes bytes) {
  return bytes.size >= SELFMAG && memcmp(bytes.data, ELFMAG, SELFMAG) == 0;
}

static bool table_fits(const Elf *elf, uint64_t offset, uint64_t count, size_t entry_size) {
  return count <= elf->file.size / entry_size &&
         fits_in(offset, count * entry_size, elf->file.size);
}

static Error *check_sections(Elf *elf) {
  const Elf64_Ehdr *header = &elf->header;
  if (!header->e_shoff) return NULL;
  if (header->e_shentsize != sizeof(Elf64_Shdr) ||
      !table_fits(elf, header->e_shoff, 1, sizeof(Elf64_Shdr)))
    return damaged("the section table lies outside it");
  // A count too large for the file header stands in the first section's.
  uint64_t count = header->e_shnum ? header->e_shnum : section_header(elf, 0).sh_size;
  if (!table_fits(elf, header->e_shoff, count, sizeof(Elf64_Shdr)))
    return damaged("the section table lies outside it");
  elf->section_count = count;
  for (size_t i = 0; i < count; i++) {
    Elf64_Shdr section = section_header(elf, i);
    if (takes_room(elf, &section) && !fits_in(section.sh_offset, section.sh_size, elf->file.size))
      return damaged("a section lies outside it");
  }
  return NULL;
}

static Error *check_segments(const Elf *elf) {
  const Elf64_Ehdr *header = &elf->header;
  if (!header->e_phnum) return NULL;
  if (header->e_phentsize != sizeof(Elf64_Phdr) ||
      !table_fits(elf, header->e_phoff, header->e_phnum, sizeof(Elf64_Phdr)))
    return damaged("the segment table lies outside it");
  for (size_t i = 0; i < header->e_phnum; i++) {
    Elf64_Phdr segment = elf_segment(elf, i);
    if (!fits_in(segment.p_offset, segment.p_filesz, elf->file.size))
      return damaged("a segment lies outside it");
  }
  return NULL;
}

Error *elf_open(Bytes file, Elf *elf) {
  *elf = (Elf){.file = file};
  if (!elf_has_magic(file)) return error_new(ERROR_DAMAGED, "it is not an ELF file");
  if (file.size < sizeof elf->header) return damaged("it ends inside its header");
  memcpy(&elf->header, file.data, sizeof elf->header);
  if (elf->header.e_ident[EI_CLASS] != ELFCLASS64 ||
      elf->header.e_ident[EI_DATA] != (BYTE_ORDER == LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB))
    return error_new(ERROR_DAMAGED, "the ELF file is not 64-bit in this machine's byte order");
  TRY(check_sections(elf));
  return check_segments(elf);
}

ElfSection elf_section(const Elf *elf, size_t index) {
  size_t names = elf->header.e_shstrndx;
  if (names == SHN_XINDEX) names = section_header(elf, 0).sh_link;
  Elf64_Shdr header = section_header(elf, index);
  return (ElfSection){string_at(section_contents(elf, names), header.sh_name), header,
                      section_contents(elf, index)};
}

bool elf_find_section(const Elf *elf, const char *name, ElfSection *section) {
  for (size_t i = 0; i < elf->section_count; i++) {
    *section = elf_section(elf, i);
    if (strcmp(section->name, name) == 0) return true;
  }
  return false;
}

Elf64_Phdr elf_segment(const Elf *elf, size_t index) {
  Elf64_Phdr segment;
  memcpy(&segment, elf->file.data + elf->header.e_phoff + index * sizeof segment, sizeof segment);
  return segment;
}

ElfSymbolTable elf_symbol_table(const Elf *elf, uint32_t type) {
  for (size_t i = 0; i < elf->section_count; i++) {
    Elf64_Shdr header = section_header(elf, i);
    if (header.sh_type != type) continue;
    Bytes entries = section_contents(elf, i);
    return (ElfSymbolTable){entries, section_contents(elf, header.sh_link),
                            entries.size / sizeof(Elf64_Sym)};
  }
  return (ElfSymbolTable){0};
}

ElfSymbol elf_symbol(const ElfSymbolTable *table, size_t index) {
  ElfSymbol symbol = {.name = ""};
  if (index >= table->count) return symbol;
  memcpy(&symbol.entry, table->entries.data + index * sizeof symbol.entry, sizeof symbol.entry);
  symbol.name = string_at(table->names, symbol.entry.st_name);
  return symbol;
}

Bytes elf_symbol_contents(const Elf *elf, const ElfSymbol *symbol) {
  const Elf64_Sym *entry = &symbol->entry;
  Bytes section = section_contents(elf, entry->st_shndx);
  if (!section.data) return (Bytes){0};
  uint64_t offset = entry->st_value - section_header(elf, entry->st_shndx).sh_addr;
  if (!fits_in(offset, entry->st_size, section.size)) return (Bytes){0};
  return (Bytes){section.data + offset, entry->st_size};
}

static Bytes find_note_in(Bytes notes, const char *owner, uint32_t type) {
  Elf64_Nhdr note;
  for (size_t at = 0; fits_in(at, sizeof note, notes.size);) {
    memcpy(&note, notes.data + at, sizeof note);
    size_t name = at + sizeof note, description = name + align_up(note.n_namesz, 4);
    if (!fits_in(description, note.n_descsz, notes.size)) break;
    if (note.n_type == type && note.n_namesz == strlen(owner) + 1 &&
        memcmp(notes.data + name, owner, note.n_namesz) == 0)
      return (Bytes){notes.data + description, note.n_descsz};
    at = description + align_up(note.n_descsz, 4);
  }
  return (Bytes){0};
}

Bytes elf_find_note(const Elf *elf, const char *owner, uint32_t type) {
  for (size_t i = 0; i < elf->section_count; i++) {
    if (section_header(elf, i).sh_type != SHT_NOTE) continue;
    Bytes note = find_note_in(section_contents(elf, i), owner, type);
    if (note.data) return note;
  }
  return (Bytes){0};
}

unsigned elf_llvm_release(const Elf *elf) {
  static const char before[] = "lang version ";
  ElfSection comment;
  if (!elf_find_section(elf, ".comment", &comment) || !comment.contents.size) return 0;
  const Bytes text = comment.contents;
  const char *found = memmem(text.data, text.size, before, strlen(before));
  if (!found || text.data[text.size - 1]) return 0;
  return (unsigned)strtoul(found + strlen(before), NULL, 10);
}
