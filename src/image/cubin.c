#include "image/cubin.h"

#include <string.h>

enum { SECTION_ATTRIBUTES = SHT_LOPROC, FORMAT_SIZED = 4, ATTRIBUTE_PARAMETER_SIZE = 0x19 };

// In the sized format, `value` bytes of data follow.
typedef struct {
  uint8_t format, name;
  uint16_t value;
} Attribute;

static size_t find_attribute(Bytes list, uint8_t name) {
  Attribute attribute;
  for (size_t at = 0; fits_in(at, sizeof attribute, list.size); at += sizeof attribute) {
    memcpy(&attribute, list.data + at, sizeof attribute);
    if (attribute.name == name) return attribute.value;
    if (attribute.format == FORMAT_SIZED) at += attribute.value;
  }
  return 0;
}

// A kernel's attributes are in a section that points at the one with its code.
size_t cubin_parameter_size(const Image *image, const char *kernel) {
  const ElfSymbol *symbol = image_find_symbol(image, kernel);
  for (size_t i = 0; symbol && i < image->elf.section_count; i++) {
    ElfSection section = elf_section(&image->elf, i);
    if (section.header.sh_type == SECTION_ATTRIBUTES &&
        section.header.sh_info == symbol->entry.st_shndx)
      return find_attribute(section.contents, ATTRIBUTE_PARAMETER_SIZE);
  }
  return 0;
}
