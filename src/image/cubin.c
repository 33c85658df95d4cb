#include "image/cubin.h"

#include "base/text.h"

#include <string.h>

enum { SECTION_ATTRIBUTES = SHT_LOPROC, FORMAT_SIZED = 4, SYMBOL_IS_KERNEL = 0x10 };
#define UNKNOWN_STACK_SIZE UINT32_MAX
enum {
  ATTRIBUTE_FRAME_SIZE = 0x11,
  ATTRIBUTE_STACK_SIZE = 0x12,
  ATTRIBUTE_PARAMETER = 0x17,
  ATTRIBUTE_REGISTERS = 0x2f,
  ATTRIBUTE_WIDE_PARAMETER = 0x45, // of a kernel whose parameters take more than 4 KiB
};

// In the sized format, `value` bytes of data follow.
typedef struct {
  uint8_t format, name;
  uint16_t value;
} Attribute;

// A kernel's attributes are in a section that points at the one with its code.
static Bytes list_for_kernel(const Image *image, const char *kernel) {
  const ElfSymbol *symbol = image_find_symbol(image, kernel);
  for (size_t i = 0; symbol && i < image->elf.section_count; i++) {
    ElfSection section = elf_section(&image->elf, i);
    if (section.header.sh_type == SECTION_ATTRIBUTES &&
        section.header.sh_info == symbol->entry.st_shndx)
      return section.contents;
  }
  return (Bytes){0};
}

typedef struct {
  Attribute head;
  uint32_t unused;
  uint16_t position, offset;
  uint32_t size_and_flags;
} ParameterAttribute;

static Error *add_parameter(const ParameterAttribute *found, Parameters *parameters) {
  enum { NARROW_SIZE_SHIFT = 18 };
  while (parameters->count <= found->position) TRY(VECTOR_PUSH(parameters, (Parameter){0}));
  uint32_t size = found->head.name == ATTRIBUTE_PARAMETER
                      ? found->size_and_flags >> NARROW_SIZE_SHIFT
                      : (uint16_t)found->size_and_flags;
  parameters->items[found->position] = (Parameter){found->offset, size};
  return NULL;
}

Error *cubin_list_parameters(const Image *image, const char *kernel, Parameters *parameters) {
  const Bytes list = list_for_kernel(image, kernel);
  ParameterAttribute found;
  for (size_t at = 0; fits_in(at, sizeof found, list.size);) {
    memcpy(&found, list.data + at, sizeof found);
    at += sizeof found.head + (found.head.format == FORMAT_SIZED ? found.head.value : 0);
    if (found.head.name == ATTRIBUTE_PARAMETER || found.head.name == ATTRIBUTE_WIDE_PARAMETER)
      TRY(add_parameter(&found, parameters));
  }
  return NULL;
}

// In the list for the whole image, an attribute's data is a symbol's index and a number.
typedef struct {
  Attribute head;
  uint32_t symbol, number;
} FunctionAttribute;

static Bytes list_for_image(const Image *image) {
  ElfSection list;
  return elf_find_section(&image->elf, ".nv.info", &list) ? list.contents : (Bytes){0};
}

// Moves *at past the next one of that name.
static bool find_next(Bytes list, size_t *at, uint8_t name, FunctionAttribute *found) {
  while (fits_in(*at, sizeof *found, list.size)) {
    memcpy(found, list.data + *at, sizeof *found);
    *at += sizeof found->head + (found->head.format == FORMAT_SIZED ? found->head.value : 0);
    if (found->head.name == name) return true;
  }
  return false;
}

static uint32_t find_for_function(const Image *image, const ElfSymbol *function, uint8_t name) {
  const ElfSymbolTable table = elf_symbol_table(&image->elf, SHT_SYMTAB);
  const Bytes list = list_for_image(image);
  FunctionAttribute found;
  for (size_t at = 0; find_next(list, &at, name, &found);)
    if (found.symbol < table.count &&
        strcmp(elf_symbol(&table, found.symbol).name, function->name) == 0)
      return found.number;
  return 0;
}

bool cubin_has_open_ended_stack(const Image *image) {
  const Bytes list = list_for_image(image);
  FunctionAttribute found;
  for (size_t at = 0; find_next(list, &at, ATTRIBUTE_STACK_SIZE, &found);)
    if (found.number == UNKNOWN_STACK_SIZE) return true;
  return false;
}

size_t cubin_largest_frame(const Image *image) {
  const Bytes list = list_for_image(image);
  FunctionAttribute found;
  size_t largest = 0;
  for (size_t at = 0; find_next(list, &at, ATTRIBUTE_FRAME_SIZE, &found);)
    largest = MAX(largest, found.number);
  return largest;
}

bool cubin_calls_malloc(const Image *image) {
  const ElfSymbolTable table = elf_symbol_table(&image->elf, SHT_SYMTAB);
  for (size_t i = 0; i < table.count; i++)
    if (strcmp(elf_symbol(&table, i).name, "malloc") == 0) return true;
  return false;
}

bool cubin_read_needs(const Image *image, const ElfSymbol *function, KernelNeeds *needs) {
  if (!(function->entry.st_other & SYMBOL_IS_KERNEL)) return false;
  needs->registers = find_for_function(image, function, ATTRIBUTE_REGISTERS);
  uint32_t stack_size = find_for_function(image, function, ATTRIBUTE_STACK_SIZE);
  needs->stack_size = stack_size == UNKNOWN_STACK_SIZE ? 0 : stack_size;
  for (size_t i = 0; i < image->elf.section_count; i++) {
    ElfSection section = elf_section(&image->elf, i);
    if (text_starts_with(section.name, ".nv.shared.") &&
        section.header.sh_info == function->entry.st_shndx)
      needs->shared_size = section.header.sh_size;
  }
  return true;
}
