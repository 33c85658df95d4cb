#include "openmp/registry.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>

typedef struct {
  Binary binary;
  atomic_uint references;
  bool is_retired;
  const void *library_base;
  char *library_path; // NULL for the executable
} Record;

static struct {
  Lock lock; // a leaf: the dynamic linker is never called under it
  VECTOR(Record *) records;
  atomic_uint generation, retired_count, requirements;
} registry = {.lock = LOCK(REGISTRY), .generation = 1};

static Record *record_of(Binary *binary) { return CONTAINER_OF(binary, Record, binary); }

static void free_contents(Binary *binary) {
  FOR_EACH (image, &binary->images) image_close(image);
  VECTOR_FREE(&binary->images);
  VECTOR_FREE(&binary->symbols);
  error_free(binary->damage);
}

void registry_retain(Binary *binary) { record_of(binary)->references++; }

static void destroy(Record *record) {
  free_contents(&record->binary);
  free(record->library_path);
  free(record);
}

void registry_release(Binary *binary) {
  if (!--record_of(binary)->references) destroy(record_of(binary));
}

Error *registry_list(Binaries *binaries) {
  HOLD(&registry.lock);
  TRY(VECTOR_RESERVE(binaries, registry.records.count));
  FOR_EACH (record, &registry.records) registry_retain(*VECTOR_PUT(binaries, &(*record)->binary));
  return NULL;
}

void registry_release_list(Binaries *binaries) {
  FOR_EACH (binary, binaries) registry_release(*binary);
  VECTOR_FREE(binaries);
}

// Needs the lock.
static void note_change(void) {
  uint32_t stated = 0;
  FOR_EACH (record, &registry.records) stated |= (*record)->binary.requirements.stated;
  registry.requirements = stated;
  registry.generation++;
}

static void forget(Record *record) {
  HOLD(&registry.lock);
  Record **end = registry.records.items + registry.records.count;
  for (Record **slot = registry.records.items; slot < end; slot++) {
    if (*slot != record) continue;
    memmove((void *)slot, (void *)(slot + 1), (size_t)(end - slot - 1) * sizeof *slot);
    registry.records.count--;
    registry.retired_count--;
    note_change();
    registry_release(&record->binary);
    return;
  }
}

static bool is_retired(const Record *record) {
  HOLD(&registry.lock);
  return record->is_retired;
}

// `newcomer` is where a library has just been loaded, or NULL. It may be the same file again.
static bool is_gone(const Record *record, const void *newcomer) {
  Dl_info now;
  return record->library_base == newcomer || !dladdr(record->binary.descriptor, &now) ||
         now.dli_fbase != record->library_base || strcmp(now.dli_fname, record->library_path) != 0;
}

static void sweep(const void *newcomer) {
  Binaries binaries = {0};
  error_free(registry_list(&binaries)); // with no memory now, a later sweep does it
  FOR_EACH (binary, &binaries) {
    Record *record = record_of(*binary);
    if (is_retired(record) && is_gone(record, newcomer)) forget(record);
  }
  registry_release_list(&binaries);
}

static Error *locate(Record *record) {
  Dl_info library, executable;
  if (!dladdr(record->binary.descriptor, &library)) return NULL;
  record->library_base = library.dli_fbase;
  if (dladdr((void *)getauxval(AT_PHDR), &executable) && executable.dli_fbase == library.dli_fbase)
    return NULL;
  record->library_path = strdup(library.dli_fname);
  return record->library_path ? NULL : error_out_of_host_memory();
}

static Error *publish(Record *record) {
  HOLD(&registry.lock);
  TRY(VECTOR_PUSH(&registry.records, record));
  note_change();
  return NULL;
}

Error *registry_add(Binary *binary) {
  Record *record = malloc(sizeof *record);
  if (!record) {
    free_contents(binary);
    return error_out_of_host_memory();
  }
  *record = (Record){.binary = *binary, .references = 1};
  Error *error = locate(record);
  if (registry.retired_count) sweep(record->library_base);
  if (!error) error = publish(record);
  if (error) destroy(record);
  return error;
}

void registry_retire(const void *descriptor) {
  HOLD(&registry.lock);
  FOR_EACH (slot, &registry.records) {
    Record *record = *slot;
    if (record->binary.descriptor != descriptor || !record->library_path || record->is_retired)
      continue;
    record->is_retired = true;
    registry.retired_count++;
    registry.generation++;
  }
}

unsigned registry_generation(void) {
  for (;;) {
    unsigned generation = registry.generation;
    if (UNLIKELY(registry.retired_count)) sweep(NULL);
    if (registry_is_at(generation)) return generation;
  }
}

bool registry_is_at(unsigned generation) { return registry.generation == generation; }

uint32_t registry_requirements(void) { return registry.requirements; }
