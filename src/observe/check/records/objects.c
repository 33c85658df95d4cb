#include "observe/check/records/objects.h"

#include "base/text.h"
#include "observe/check/records/state.h"
#include "openmp/libomp/libomp.h"
#include "openmp/registry.h"
#include "platform/lock.h"

#include <execinfo.h>
#include <link.h>
#include <stdatomic.h>

enum { MOST_OBJECTS = 1024 };

typedef struct {
  Extent extent;
  CodeKind kind;
} Object;

// Read without a lock. An entry is only ever replaced by one at the same place.
static Object objects[MOST_OBJECTS];
static atomic_size_t object_count;
static atomic_int running_count;
static _Thread_local bool is_loading_image;

typedef struct {
  uintptr_t inside;
  Extent extent;
  const char *path;
} Search;

static int match(struct dl_phdr_info *object, size_t size, void *argument) {
  Search *search = argument;
  Extent extent = {UINTPTR_MAX, 0};
  for (const Elf64_Phdr *segment = object->dlpi_phdr;
       segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD) continue;
    extent.begin = MIN(extent.begin, object->dlpi_addr + segment->p_vaddr);
    extent.end = MAX(extent.end, object->dlpi_addr + segment->p_vaddr + segment->p_memsz);
  }
  if (!extent_holds(extent, search->inside)) return 0;
  *search = (Search){.extent = extent, object->dlpi_name};
  return 1;
}

static Search locate(const void *inside) {
  Search search = {(uintptr_t)inside, .path = ""};
  dl_iterate_phdr(match, &search);
  return search;
}

static void list(Extent extent, CodeKind kind) {
  static Lock lock = LOCK(CHECK_OBJECTS);
  HOLD(&lock);
  bool is_listed = false;
  for (size_t i = 0; i < object_count; i++) {
    if (!extents_overlap(objects[i].extent, extent)) continue;
    objects[i] = (Object){extent, kind};
    is_listed = true;
  }
  if (is_listed || object_count == MOST_OBJECTS) return;
  objects[object_count] = (Object){extent, kind};
  object_count++;
}

// The program may write such a variable before any device has loaded its own.
static void watch_variables(Extent object) {
  Binaries binaries = {0};
  check_require(registry_list(&binaries));
  FOR_EACH (binary, &binaries) {
    FOR_EACH (symbol, &(*binary)->symbols) {
      if (symbol->kind == SYMBOL_VARIABLE && extent_holds(object, (uintptr_t)symbol->address))
        shadow_change(states, extent_of((uintptr_t)symbol->address, symbol->size), 0,
                      STATE_WATCHED);
    }
  }
  registry_release_list(&binaries);
}

static void fill_in(ProbeView *view, bool is_device) {
  bool is_unified = registry_requirements() & REQUIRES_UNIFIED_MEMORY;
  uint8_t foreign = is_unified ? 0 : is_device ? STATE_HOST : STATE_DEVICE;
  uint8_t reads = foreign | STATE_BAD | (is_device ? 0 : STATE_FETCHED);
  uint8_t writes = reads | STATE_WATCHED | (is_device ? 0 : STATE_SENT);
  const uint32_t leaves = ~(uint32_t)UINT8_MAX;
  const uint64_t each_byte = UINT64_MAX / UINT8_MAX;
  *view = (ProbeView){(const uint32_t *)states.pages,
                      SHADOW_PAGE_COUNT - 1,
                      shadow_leaves,
                      {leaves | reads, leaves | writes},
                      {each_byte * reads, each_byte * writes},
                      is_device};
}

void objects_attach(ProbeView *view) {
  if (!object_count) {
    list(locate(objects).extent, CODE_RUNTIME);
    list(locate((void *)__kmpc_global_thread_num).extent, CODE_RUNTIME);
  }
  const Search object = locate(view);
  bool is_device = text_starts_with(object.path, "/proc/");
  list(object.extent, is_device ? CODE_DEVICE : CODE_HOST);
  shadow_fill(states, object.extent, is_device ? 0 : STATE_HOST);
  if (is_device) {
    is_loading_image = true;
    objects_enter_device();
  } else {
    watch_variables(object.extent);
  }
  fill_in(view, is_device);
}

Extent objects_extent_around(const void *address) { return locate(address).extent; }

bool objects_are_instrumented(void) { return object_count; }

CodeKind objects_kind_at(const void *address) {
  for (size_t i = 0, count = object_count; i < count; i++)
    if (extent_holds(objects[i].extent, (uintptr_t)address)) return objects[i].kind;
  return CODE_PLAIN;
}

const void *objects_host_caller(const void *caller) {
  if (objects_kind_at(caller) == CODE_HOST) return caller;
  void *frames[32];
  for (int i = 0, count = backtrace(frames, (int)COUNT_OF(frames)); i < count; i++)
    if (objects_kind_at(frames[i]) == CODE_HOST) return frames[i];
  return NULL;
}

void objects_enter_device(void) { running_count++; }
void objects_leave_device(void) { running_count--; }
bool objects_device_is_running(void) { return running_count; }

bool objects_end_loading(void) {
  if (!is_loading_image) return false;
  is_loading_image = false;
  objects_leave_device();
  return true;
}
