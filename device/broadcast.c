// copyprivate. The compiler passes each thread's list of pointers to its variables, and a function
// that assigns one list to another. It does not tell their sizes, and no thread can read another's
// stack. So the source makes an image of as much of its stack as each variable could take.
#include "device/debug.h"

typedef void Assign(void **to, void **from);

static void **SHARED source_list;

static INLINE size_t aligned(size_t size) { return (size + 15) & ~(size_t)15; }

// Not inlined, or the optimizer would see that it reads past the ends of the variables.
static __attribute__((noinline)) void **make_reachable(void **list, size_t count) {
  size_t list_size = aligned(count * sizeof *list), size = list_size;
  for (size_t i = 0; i < count; i++) size += aligned(gpu_private_extent(list[i]));
  void **copy = heap_require(size);
  char *image = (char *)copy + list_size;
  for (size_t i = 0; i < count; i++) {
    size_t extent = gpu_private_extent(list[i]);
    copy[i] = extent ? __builtin_memcpy(image, list[i], extent) : list[i];
    image += aligned(extent);
  }
  return copy;
}

INLINE void __kmpc_copyprivate(const void *ident, int32_t id, size_t list_size, void **list,
                               Assign *assign, int32_t is_source) {
  TRACE();
  Context context = context_of(id);
  if (!is_in_active_team(context)) return;
  if (is_source) source_list = make_reachable(list, list_size / sizeof *list);
  team_barrier(context);
  if (!is_source) assign(list, source_list);
  team_barrier(context);
  if (is_source) free(source_list);
}
