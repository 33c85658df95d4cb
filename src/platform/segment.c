#include "platform/segment.h"

#include <dlfcn.h>
#include <link.h>

typedef struct {
  uintptr_t address;
  Extent file;
  bool is_read_only;
} Search;

static int search_file(struct dl_phdr_info *file, size_t size, void *context) {
  Search *search = context;
  Extent extent = {UINTPTR_MAX, 0};
  bool is_found = false;
  for (const Elf64_Phdr *segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum;
       segment++) {
    if (segment->p_type != PT_LOAD && segment->p_type != PT_GNU_RELRO) continue;
    uintptr_t begin = file->dlpi_addr + segment->p_vaddr;
    extent = (Extent){MIN(extent.begin, begin), MAX(extent.end, begin + segment->p_memsz)};
    if (search->address - begin >= segment->p_memsz) continue;
    is_found = true;
    search->is_read_only |= segment->p_type == PT_GNU_RELRO || !(segment->p_flags & PF_W);
  }
  if (is_found) search->file = extent;
  return is_found;
}

static Search search_files(uintptr_t address) {
  Search search = {address};
#if __GLIBC_PREREQ(2, 35)
  struct dl_find_object found;
  if (_dl_find_object((void *)address, &found) != 0) return search;
#endif
  dl_iterate_phdr(search_file, &search);
  return search;
}

bool segment_is_read_only(uintptr_t address) { return search_files(address).is_read_only; }
Extent segment_extent_of_file(uintptr_t address) { return search_files(address).file; }
