#include "image/counters.h"

#include "base/text.h"
#include "wire/counters.h"

#include <string.h>

static const RawFormat version_10 = {10, sizeof(CountedFunction),
                                     offsetof(CountedFunction, counter_count)};
static const RawFormat version_11 = {11, 72, 56, .has_uniform_counters = true};

Error *counters_format(const Image *image, const RawFormat **format, uint64_t *version_word) {
  *version_word = version_10.version;
  Bytes stated = image_read_symbol(image, RAW_VERSION_SYMBOL);
  if (stated.size == sizeof *version_word) memcpy(version_word, stated.data, sizeof *version_word);
  uint32_t version = (uint32_t)*version_word;
  *format = version == version_11.version ? &version_11 : &version_10;
  if (version == (*format)->version) return NULL;
  return error_advise(error_new(ERROR_INVALID, "they have the format %u", version),
                      "build with clang 22 or 23");
}

static Bytes companion(const Image *image, const char *prefix, const char *suffix) {
  return image_read_symbol(image, text_format("%s%s", prefix, suffix).chars);
}

static Error *find_by_symbols(const Image *image, CounterBlocks *blocks) {
  FOR_EACH (symbol, &image->symbols) {
    if (!text_starts_with(symbol->name, COUNTERS_PREFIX)) continue;
    const char *suffix = symbol->name + strlen(COUNTERS_PREFIX);
    TRY(VECTOR_PUSH(blocks,
                    (CounterBlock){companion(image, COUNTED_PREFIX, suffix),
                                   companion(image, COUNTED_NAMES_PREFIX, suffix), &version_10,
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
  const RawFormat *format;
  uint64_t version_word;
  TRY(counters_format(image, &format, &version_word));
  uint64_t start = counters.header.sh_addr;
  return VECTOR_PUSH(blocks, (CounterBlock){functions.contents, names.contents, format,
                                            anchor->name, (int64_t)(start - anchor->entry.st_value),
                                            counters.header.sh_size,
                                            (int64_t)(functions.header.sh_addr - start),
                                            (int64_t)format->record_size});
}

Error *counters_find(const Image *image, CounterBlocks *blocks) {
  return image->kind == IMAGE_CPU ? find_by_sections(image, blocks)
                                  : find_by_symbols(image, blocks);
}
