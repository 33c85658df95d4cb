// Nothing tells which items are firstprivate until the task runs. But the task holds a copy of
// each, so none is larger than the task, and it holds the arrays of bases, begins and sizes, end to
// end. So whatever looks like such an item there is kept, and the launch asks for those that are.
#include "openmp/libomp/firstprivate.h"

#include "base/vector.h"
#include "openmp/libomp/helpers.h"
#include "platform/library.h"

#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
  MOST_ITEMS = 256,
  ALIGNMENT = 256
}; // the runtime infers a type's alignment from the address

typedef struct {
  uintptr_t variable;
  size_t size;
  void *bytes;
} Value;

typedef struct {
  HostTaskEntry *entry;
  VECTOR(Value) values;
  bool is_lent;
} Kept;

// A target task, until it is submitted.
static _Thread_local struct {
  HostTask *task;
  size_t size;
} latest;

static _Thread_local Kept *running;

// The place of a task's priority, which a target construct does not have.
static void **slot_in(HostTask *task) { return &task->compiler_data[1]; }

// The largest size that an item would have, if its base were the first of `count` words.
static size_t possible_size(const uintptr_t *words, size_t count, size_t most) {
  size_t size = 0;
  for (size_t items = 1; items <= MOST_ITEMS && 2 * items < count && *words > most; items++)
    if (words[items] == *words && words[2 * items] <= most) size = MAX(size, words[2 * items]);
  return size;
}

static const Value *find(const Kept *kept, uintptr_t variable, size_t size) {
  FOR_EACH (value, &kept->values)
    if (value->variable == variable && value->size >= size) return value;
  return NULL;
}

// The address is only a guess, so the system does the reading.
static void keep(Kept *kept, uintptr_t variable, size_t size) {
  void *bytes = aligned_alloc(ALIGNMENT, align_up(size, ALIGNMENT));
  const struct iovec to = {bytes, size}, from = {(void *)variable, size};
  ssize_t got = bytes ? process_vm_readv(getpid(), &to, 1, &from, 1, 0) : 0;
  Error *error = got > 0 ? VECTOR_PUSH(&kept->values, (Value){variable, (size_t)got, bytes}) : NULL;
  if (got <= 0 || error) free(bytes);
  error_free(error);
}

static int32_t run_task(int32_t thread, HostTask *task) {
  Kept *outer = running, *kept = running = *slot_in(task);
  int32_t result = kept->entry(thread, task);
  running = outer;
  FOR_EACH (value, &kept->values) free(value->bytes);
  VECTOR_FREE(&kept->values);
  free(kept);
  return result;
}

static void keep_values(HostTask *task) {
  if (task != latest.task) return;
  latest.task = NULL;
  Kept *kept = calloc(1, sizeof *kept);
  if (!kept) return;
  const uintptr_t *end = (const uintptr_t *)task + latest.size / sizeof *end;
  for (const uintptr_t *word = (const uintptr_t *)(task + 1); word < end; word++) {
    size_t size = possible_size(word, (size_t)(end - word), latest.size);
    if (size && !find(kept, *word, size)) keep(kept, *word, size);
  }
  kept->entry = task->entry;
  task->entry = run_task;
  *slot_in(task) = kept;
}

static HostTask *make_task(const Ident *ident, int32_t thread, int32_t flags, size_t task_size,
                           size_t shareds_size, HostTaskEntry *entry, int64_t device) {
  latest.size = task_size;
  return latest.task =
             helpers_make_task(ident, thread, flags, task_size, shareds_size, entry, device);
}

static int32_t submit(const Ident *ident, int32_t thread, HostTask *task) {
  keep_values(task);
  return __kmpc_omp_task(ident, thread, task);
}

static int32_t submit_with_dependences(const Ident *ident, int32_t thread, HostTask *task,
                                       int32_t count, Dependence *dependences, int32_t other_count,
                                       Dependence *others) {
  keep_values(task);
  return __kmpc_omp_task_with_deps(ident, thread, task, count, dependences, other_count, others);
}

void firstprivate_watch_binary(const void *address) {
  static const char maker[] = "__kmpc_omp_target_task_alloc";
  if (!library_imports(address, maker)) return;
  error_free(library_redirect_at(address, maker, (void (*)(void))make_task));
  error_free(library_redirect_at(address, "__kmpc_omp_task", (void (*)(void))submit));
  error_free(library_redirect_at(address, "__kmpc_omp_task_with_deps",
                                 (void (*)(void))submit_with_dependences));
}

void *firstprivate_kept_value(const void *variable, size_t size) {
  const Value *value = running ? find(running, (uintptr_t)variable, size) : NULL;
  if (!value) return NULL;
  running->is_lent = true;
  return value->bytes;
}

bool firstprivate_is_lent(void) { return running && running->is_lent; }
