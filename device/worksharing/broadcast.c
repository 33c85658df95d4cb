// copyprivate. The compiler passes each thread's list of pointers to its variables, and a function
// that assigns one list to another. The link sees the list published, and takes it and the
// variables off the stack.
#include "device/support/debug.h"

typedef void Assign(void **to, void **from);

static void **SHARED source_list;

INLINE void __kmpc_copyprivate(const void *ident, int32_t id, size_t list_size, void **list,
                               Assign *assign, int32_t is_source) {
  TRACE();
  Context context = current_context();
  if (!is_in_active_team(context)) return;
  if (is_source) source_list = list;
  team_barrier(context);
  if (!is_source) assign(list, source_list);
  team_barrier(context);
}
