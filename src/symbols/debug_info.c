#include "symbols/debug_info.h"

#include "base/vector.h"
#include "platform/library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

Libdw libdw;
Lock debug_info_lock = LOCK(DEBUG_INFO);

// Known by its file, since a library's address and an image's path are both used again.
typedef struct {
  dev_t device;
  ino_t inode;
  Dwarf *dwarf; // NULL if it has none
} Object;

static bool has_libdw(void) {
#define SYMBOL(function) {.name = "dwarf_" #function, .slot = (void *)&libdw.function},
  static const LibrarySymbol symbols[] = {EACH_LIBDW_FUNCTION(SYMBOL)};
  static bool was_tried, is_open;
  if (was_tried) return is_open;
  Error *error = library_open("libdw.so.1", symbols, COUNT_OF(symbols), NULL);
  was_tried = true;
  is_open = !error;
  error_free(error);
  return is_open;
}

static Dwarf *open_object(const char *path) {
  static VECTOR(Object) objects;
  struct stat file;
  if (stat(path, &file) != 0) return NULL;
  FOR_EACH (object, &objects) {
    if (object->device == file.st_dev && object->inode == file.st_ino) return object->dwarf;
  }
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return NULL;
  Dwarf *dwarf = libdw.begin(descriptor, DWARF_C_READ);
  if (!dwarf) close(descriptor);
  error_free(VECTOR_PUSH(&objects, (Object){file.st_dev, file.st_ino, dwarf}));
  return dwarf;
}

Dwarf *debug_info_of(const void *address, Dwarf_Addr *in_file) {
  Dl_info where;
  struct link_map *map;
  if (!has_libdw() || !dladdr1(address, &where, (void **)&map, RTLD_DL_LINKMAP)) return NULL;
  *in_file = (uintptr_t)address - map->l_addr;
  return open_object(*map->l_name ? map->l_name : "/proc/self/exe");
}

// Namespaces and Fortran's modules have no addresses of their own, and are looked through.
static bool descend(Dwarf_Die *parent, Dwarf_Addr code, Scopes *scopes) {
  FOR_EACH_CHILD (child, parent) {
    int tag = libdw.tag(&child);
    if (tag == DW_TAG_namespace || tag == DW_TAG_module) {
      if (descend(&child, code, scopes)) return true;
    } else if (libdw.haspc(&child, code) > 0 && scopes->count < COUNT_OF(scopes->items)) {
      scopes->items[scopes->count++] = child;
      descend(&child, code, scopes);
      return true;
    }
  }
  return false;
}

// Unit by unit, because clang writes no table of their addresses.
void debug_info_scopes(Dwarf *dwarf, Dwarf_Addr code, Scopes *scopes) {
  Dwarf_Die unit;
  scopes->count = 0;
  for (Dwarf_CU *at = NULL; libdw.get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;) {
    if (libdw.haspc(&unit, code) <= 0) continue;
    scopes->items[scopes->count++] = unit;
    descend(&unit, code, scopes);
    return;
  }
}

uint64_t debug_info_number(Dwarf_Die *die, unsigned attribute, uint64_t fallback) {
  Dwarf_Attribute found;
  Dwarf_Word value;
  return libdw.formudata(libdw.attr_integrate(die, attribute, &found), &value) ? fallback : value;
}
