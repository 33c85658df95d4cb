// Parallel regions. The link picks one of the three ways for each, by where it can be met.
#include "device/controls.h"
#include "device/support/debug.h"
#include "device/workers.h"

__attribute__((const)) bool usually(bool condition) __asm__(USUALLY);

// The host gives a combined loop no more threads than it asks for.
static INLINE bool asks_for_all(uint32_t flags, int32_t asked, uint32_t most) {
  if (asked == -1 || (flags & REGION_TAKES_BLOCK)) return true;
  bool is_all = (uint32_t)asked - 1 >= most - 1;
  return flags == REGION_IS_CHUNK ? usually(is_all) : is_all;
}

// The bits that describe the outermost team. `asked` is not positive without a num_threads clause.
static INLINE Context team_bits(Context outer, uint32_t flags, int32_t asked) {
  uint32_t most = most_team_size(outer);
  if (outer & CONTEXT_HAS_CONTROLS) {
    Controls controls = {.word = main_controls};
    if (asked <= 0) asked = controls.team_size;
    if (controls.forbids_teams) return 0;
  }
  bool has_workers = outer & CONTEXT_STATE_MACHINE;
  if (asked > (int32_t)most && gpu_block_id(0) == 0 && (has_workers || gpu_thread_id(0) == 0))
    debug_problem("a parallel region gets fewer threads than it asks for; raise thread_limit");
  if (!has_workers && asks_for_all(flags, asked, most)) return CONTEXT_WHOLE_BLOCK;
  uint32_t size = asked > 0 ? smaller((uint32_t)asked, most) : most;
  return size > 1 ? size : 0;
}

static INLINE Context context_inside(Context outer, uint32_t flags, bool is_enabled, int32_t asked,
                                     bool is_outermost) {
  uint32_t most = is_outermost ? most_team_size(outer) : 1;
  if ((flags & REGION_IS_STRICT) && is_enabled && asked > 0 && (uint32_t)asked > most)
    fail("num_threads(strict: ...) asks for more threads than there are", "raise thread_limit");
  Context inner = level_of(outer) < DEEPEST_LEVEL ? outer + (1u << CONTEXT_LEVEL_SHIFT) : outer;
  if (!is_outermost || !is_enabled) return inner;
  return inner | team_bits(outer, flags, asked) | (flags & REGION_IS_CHUNK ? CONTEXT_CHUNK : 0);
}

static INLINE void run(Region *region, void *captures, Context inner) {
  Context outer = current_context();
  set_context(inner);
  region(captures);
  set_context(outer);
}

// Every thread of the block is here, at level 0. The caller has barriers where memory needs them.
INLINE void __ferry_run_in_block(uint32_t flags, int32_t is_enabled, int32_t asked, Region *region,
                                 void *captures, size_t size) {
  Context inner = context_inside(current_context(), flags, is_enabled, asked, true);
  bool is_partial = inner & CONTEXT_TEAM_SIZE;
  if (is_partial && gpu_thread_id(0) == 0) gpu_prepare_team_sync();
  if (is_partial) gpu_sync_block();
  if ((inner & CONTEXT_WHOLE_BLOCK) || gpu_thread_id(0) < outermost_team_size(inner))
    run(region, captures, inner);
  if (is_partial) gpu_sync_block();
}

// Inside another region.
INLINE void __ferry_run_nested(uint32_t flags, int32_t is_enabled, int32_t asked, Region *region,
                               void *captures, size_t size) {
  run(region, captures, context_inside(current_context(), flags, is_enabled, asked, false));
}

// There, or on the main thread of a state machine.
INLINE void __ferry_run_anywhere(uint32_t flags, int32_t is_enabled, int32_t asked, Region *region,
                                 void *captures, size_t size) {
  Context outer = current_context();
  Context inner = context_inside(outer, flags, is_enabled, asked, level_of(outer) == 0);
  if (is_in_active_team(inner))
    workers_run(region, captures, size, inner);
  else
    run(region, captures, inner);
}

// A GPU's threads have no places to be bound to.
INLINE void __kmpc_push_proc_bind(const void *ident, int32_t id, int32_t binding) {}
