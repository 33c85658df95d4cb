// Preloaded, this makes one of Ferry's allocations fail: number FAIL_ALLOCATION, counted from 1.
// With FAIL_ALL_LATER set, the rest fail too. What libc allocates for Ferry counts as Ferry's.
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#define EXPORT __attribute__((visibility("default")))

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t),
    *__libc_memalign(size_t, size_t);

// Stops at the first frame that is neither libc's nor this file's.
static _Unwind_Reason_Code look_at_frame(struct _Unwind_Context *frame, void *is_ferrys) {
  struct dl_find_object object;
  if (_dl_find_object((void *)_Unwind_GetIP(frame), &object) != 0) return _URC_END_OF_STACK;
  const char *name = object.dlfo_link_map->l_name;
  if (strstr(name, "/libc.so") || strstr(name, "failing_allocator")) return _URC_NO_REASON;
  *(bool *)is_ferrys = strstr(name, "/libferry.so");
  return _URC_END_OF_STACK;
}

static bool must_fail(void) {
  static atomic_long count;
  const char *plan = getenv("FAIL_ALLOCATION");
  bool is_ferrys = false;
  if (plan) _Unwind_Backtrace(look_at_frame, &is_ferrys);
  if (!is_ferrys) return false;
  long past = ++count - strtol(plan, NULL, 10);
  if (past < 0 || (past > 0 && !getenv("FAIL_ALL_LATER"))) return false;
  if (!past) fputs("planned failure of an allocation\n", stderr);
  errno = ENOMEM;
  return true;
}

EXPORT void *malloc(size_t size) { return must_fail() ? NULL : __libc_malloc(size); }

EXPORT void *calloc(size_t count, size_t size) {
  return must_fail() ? NULL : __libc_calloc(count, size);
}

EXPORT void *realloc(void *memory, size_t size) {
  return must_fail() ? NULL : __libc_realloc(memory, size);
}

EXPORT void *aligned_alloc(size_t alignment, size_t size) {
  return must_fail() ? NULL : __libc_memalign(alignment, size);
}

EXPORT int posix_memalign(void **memory, size_t alignment, size_t size) {
  return (*memory = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}
