#include "observe/check/records/variables.h"

#include "base/range_tree.h"
#include "image/elf.h"
#include "observe/check/records/stack.h"
#include "observe/check/records/state.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static RangeTree globals; // each one's size

static void add_symbols(const Elf *elf, uintptr_t shift) {
  const ElfSymbolTable table = elf_symbol_table(elf, SHT_SYMTAB);
  HOLD_RECORDS();
  for (size_t i = 0; i < table.count; i++) {
    const Elf64_Sym symbol = elf_symbol(&table, i).entry;
    if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF) continue;
    // Of two names for one address, the larger counts.
    if (symbol.st_size > (size_t)range_tree_get(&globals, shift + symbol.st_value))
      check_require(range_tree_put(&globals, shift + symbol.st_value, (void *)symbol.st_size));
  }
}

void variables_add_globals(const void *address) {
  Dl_info where;
  struct link_map *object;
  if (!dladdr1(address, &where, (void **)&object, RTLD_DL_LINKMAP)) return;
  int file = open(*object->l_name ? object->l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  struct stat about;
  size_t size = fstat(file, &about) == 0 ? (size_t)about.st_size : 0;
  void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (bytes == MAP_FAILED) return;
  Elf elf;
  Error *error = elf_open((Bytes){bytes, size}, &elf);
  if (!error) add_symbols(&elf, object->l_addr);
  error_free(error);
  munmap(bytes, size);
}

void variables_remove_globals(Extent object) {
  HOLD_RECORDS();
  for (RangeHit hit;
       (hit = range_tree_at_or_after(&globals, object.begin)).found && hit.key < object.end;)
    range_tree_remove(&globals, hit.key);
}

Extent variables_global_around(uintptr_t address) {
  HOLD_RECORDS();
  const RangeHit hit = range_tree_at_or_before(&globals, address);
  const Extent global = extent_of(hit.key, (size_t)hit.value);
  return hit.found && extent_holds(global, address) ? global : (Extent){0};
}

typedef struct {
  Extent extent;
  const void *return_address;
} Local;

enum { MOST_LOCALS = 256 };

typedef struct {
  size_t count;
  Local items[MOST_LOCALS];
} Locals;

static _Thread_local Locals *locals; // too large for the threads of a program that is not checked

// Those below the stack pointer have ended unseen.
void variables_remove_local(Extent array) {
  uintptr_t lowest = (uintptr_t)__builtin_frame_address(0);
  for (size_t i = locals ? locals->count : 0; i-- > 0;) {
    const Extent known = locals->items[i].extent;
    if (extents_overlap(known, array) || known.begin < lowest)
      locals->items[i] = locals->items[--locals->count];
  }
}

void variables_add_local(Extent array, const void *return_address) {
  if (!locals) locals = check_clone(&(Locals){0}, sizeof *locals);
  variables_remove_local(array);
  if (array.begin < array.end && locals->count < MOST_LOCALS)
    locals->items[locals->count++] = (Local){array, return_address};
}

static Local local_around(uintptr_t address) {
  for (size_t i = 0; locals && i < locals->count; i++)
    if (extent_holds(locals->items[i].extent, address)) return locals->items[i];
  return (Local){0};
}

Extent variables_local_around(uintptr_t address) { return local_around(address).extent; }

bool variables_local_is_live(Extent array) {
  return stack_frame_holding(array.begin).return_address ==
         (uintptr_t)local_around(array.begin).return_address;
}
