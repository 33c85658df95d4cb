#include "base/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

Error *library_open(const char *soname, const LibrarySymbol *symbols, size_t count, void **handle) {
  void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL);
  if (!library) return error_new(ERROR_UNAVAILABLE, "%s", dlerror());
  if (handle) *handle = library;
  for (size_t i = 0; i < count; i++) {
    void *address = dlsym(library, symbols[i].name);
    if (!address && !symbols[i].optional)
      return error_new(ERROR_UNAVAILABLE, "%s is too old: it lacks %s", soname, symbols[i].name);
    memcpy(symbols[i].slot, (void *)&address, sizeof address);
  }
  return NULL;
}

static const Elf64_Dyn *dynamic_entry(const struct link_map *map, Elf64_Sxword tag) {
  for (const Elf64_Dyn *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry;
  return NULL;
}

static uintptr_t dynamic_value(const struct link_map *map, Elf64_Sxword tag) {
  const Elf64_Dyn *entry = dynamic_entry(map, tag);
  return entry ? entry->d_un.d_val : 0;
}

// The dynamic linker has made these absolute, unless the section is read-only.
static const void *dynamic_address(const struct link_map *map, Elf64_Sxword tag) {
  uintptr_t value = dynamic_value(map, tag);
  return (const void *)(value < map->l_addr ? value + map->l_addr : value);
}

// The dynamic linker write-protects the whole pages of each RELRO segment.
static int protects_page(struct dl_phdr_info *object, size_t size, void *page) {
  uintptr_t mask = -(uintptr_t)getpagesize();
  for (const Elf64_Phdr *segment = object->dlpi_phdr;
       segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_GNU_RELRO && (uintptr_t)page >= (start & mask) &&
        (uintptr_t)page < ((start + segment->p_memsz) & mask))
      return true;
  }
  return false;
}

static Error *patch_slot(uintptr_t slot, void (*function)(void)) {
  size_t page_size = (size_t)getpagesize();
  void *page = (void *)(slot & -page_size);
  bool is_protected = dl_iterate_phdr(protects_page, page);
  if (is_protected && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
    return error_new(ERROR_UNAVAILABLE, "cannot redirect an import: %s", strerror(errno));
  memcpy((void *)slot, (void *)&function, sizeof function);
  if (is_protected) mprotect(page, page_size, PROT_READ);
  return NULL;
}

Error *library_redirect(void *handle, const char *name, void (*function)(void)) {
  static const Elf64_Sxword tables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
  struct link_map *map;
  dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map);
  const Elf64_Sym *symbols = dynamic_address(map, DT_SYMTAB);
  const char *names = dynamic_address(map, DT_STRTAB);
  for (size_t t = 0; t < COUNT_OF(tables); t++) {
    const Elf64_Rela *relocations = dynamic_address(map, tables[t][0]);
    for (size_t i = 0; i < dynamic_value(map, tables[t][1]) / sizeof *relocations; i++) {
      const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
      if (strcmp(names + symbol->st_name, name) == 0)
        TRY(patch_slot(map->l_addr + relocations[i].r_offset, function));
    }
  }
  return NULL;
}

Error *library_take_destructors(void *handle, Destructor stand_in, Destructors *taken) {
  struct link_map *map;
  dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map);
  const Destructor *slots = (const Destructor *)dynamic_address(map, DT_FINI_ARRAY);
  size_t count = dynamic_value(map, DT_FINI_ARRAYSZ) / sizeof *slots;
  TRY(VECTOR_RESERVE(taken, count + 1));
  // The older kind, which is an offset from the library's address.
  const Elf64_Dyn *entry = dynamic_entry(map, DT_FINI);
  if (entry) {
    Destructor destructor = (Destructor)(map->l_addr + entry->d_un.d_ptr);
    TRY(patch_slot((uintptr_t)&entry->d_un, (Destructor)((uintptr_t)stand_in - map->l_addr)));
    VECTOR_PUT(taken, destructor);
  }
  for (size_t i = 0; i < count; i++) {
    Destructor destructor = slots[i];
    TRY(patch_slot((uintptr_t)&slots[i], stand_in));
    VECTOR_PUT(taken, destructor);
  }
  return NULL;
}
