#include "image/counters.h"

#include "base/text.h"
#include "wire/counters.h"

#include <string.h>

static Bytes companion(const Image *image, const char *prefix, const char *suffix) {
  return image_read_symbol(image, text_format("%s%s", prefix, suffix).chars);
}

static Error *find_by_symbols(const Image *image, CounterBlocks *blocks) {
  FOR_EACH (symbol, &image->symbols) {
    if (!text_starts_with(symbol->name, COUNTERS_PREFIX)) continue;
    const char *suffix = symbol->name + strlen(COUNTERS_PREFIX);
    TRY(VECTOR_PUSH(blocks, (CounterBlock){companion(image, COUNTED_PREFIX, suffix),
                                           companion(image, COUNTED_NAMES_PREFIX, suffix),
                                           symbol->name, .size = symbol->entry.st_size}));
  }
  return NULL;
}

static const ElfSymbol *any_exported_function(const Image *image) {
  FOR_EACH (symbol, &image->symbols) {
    if (ELF64_ST_TYPE(symbol->entry.st_info) == STT_FUNC &&
        ELF64_ST_BIND(symbol->entry.st_info) != STB_LOCAL)
      return symbol;
  }
  return NULL;
}

// The CPU device's code is as clang left it, with no symbols for these.
static Error *find_by_sections(const Image *image, CounterBlocks *blocks) {
  ElfSection counters, functions, names;
  if (!elf_find_section(&image->elf, "__llvm_prf_cnts", &counters) ||
      !elf_find_section(&image->elf, "__llvm_prf_data", &functions) ||
      !elf_find_section(&image->elf, "__llvm_prf_names", &names))
    return NULL;
  const ElfSymbol *anchor = any_exported_function(image);
  if (!anchor) return NULL;
  uint64_t start = counters.header.sh_addr;
  return VECTOR_PUSH(
      blocks, (CounterBlock){functions.contents, names.contents, anchor->name,
                             (int64_t)(start - anchor->entry.st_value), counters.header.sh_size,
                             (int64_t)(functions.header.sh_addr - start), sizeof(CountedFunction)});
}

Error *counters_find(const Image *image, CounterBlocks *blocks) {
  return image->kind == IMAGE_CPU ? find_by_sections(image, blocks)
                                  : find_by_symbols(image, blocks);
}
