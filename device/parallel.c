// Parallel regions.
#include "device/controls.h"
#include "device/debug.h"
#include "device/invoke.h"
#include "device/sharing.h"
#include "device/workers.h"

static INLINE Context one_level_deeper(Context context) {
  return level_of(context) < DEEPEST_LEVEL ? context + (1u << CONTEXT_LEVEL_SHIFT) : context;
}

static INLINE bool is_first_to_run(Context outer) {
  return gpu_block_id(0) == 0 && ((outer & CONTEXT_GENERIC) || gpu_thread_id(0) == 0);
}

// The bits that describe the outermost team. `asked` is not positive without a num_threads clause.
static INLINE Context team_bits(Context outer, bool is_enabled, int32_t asked) {
  uint32_t most = most_team_size(outer);
  if (outer & CONTEXT_GENERIC) { // no other kernel has code that could have set them
    Controls controls = controls_of(outer);
    if (asked <= 0) asked = controls.team_size;
    if (controls.forbids_teams) return 0;
  }
  if (!is_enabled) return 0;
  if (asked > (int32_t)most && is_first_to_run(outer))
    debug_problem("a parallel region gets fewer threads than it asks for; raise thread_limit");
  if (!(outer & CONTEXT_GENERIC) && (asked <= 0 || (uint32_t)asked >= most))
    return CONTEXT_WHOLE_BLOCK;
  uint32_t size = asked > 0 ? smaller((uint32_t)asked, most) : most;
  return size > 1 ? size : 0;
}

// After a compiled SPMD kernel's region comes only its next chunk, or a reduction with barriers of
// its own. So the threads need to meet only if they share a lastprivate copy, or some stand aside.
static INLINE bool needs_block_barriers(Context outer, Context inner) {
  return !is_compiled_spmd(outer) || sharing_is_in_use() || !(inner & CONTEXT_WHOLE_BLOCK);
}

// In a combined loop that reduces, a thread runs many iterations, and the optimizer can unroll the
// loop and overlap its loads only if it knows the stride. So the usual size of team gets a copy of
// the region.
static INLINE bool deserves_own_copy(Context inner) {
  return (inner & CONTEXT_REDUCES) && is_compiled_spmd(inner) && (inner & CONTEXT_WHOLE_BLOCK) &&
         gpu_block_size(0) == USUAL_TEAM_SIZE;
}

static INLINE void run(void (*region)(void), Context context, void **arguments, size_t count) {
  set_context(context);
  invoke(region, context, arguments, count);
}

// Every thread of the block is here.
static INLINE void run_in_block(void (*region)(void), Context outer, Context inner,
                                void **arguments, size_t count) {
  bool must_meet = needs_block_barriers(outer, inner);
  if (must_meet && (inner & CONTEXT_TEAM_SIZE) && gpu_thread_id(0) == 0) gpu_prepare_team_sync();
  if (must_meet) gpu_sync_block();
  if (deserves_own_copy(inner))
    run(region, inner | CONTEXT_USUAL_BLOCK, arguments, count);
  else if ((inner & CONTEXT_WHOLE_BLOCK) || gpu_thread_id(0) < outermost_team_size(inner))
    run(region, inner, arguments, count);
  if (must_meet) gpu_sync_block();
  set_context(outer);
  controls_put(outer, (Controls){0});
}

static INLINE void run_alone(void (*region)(void), Context outer, Context inner, void **arguments,
                             size_t count) {
  Controls controls = controls_of(outer);
  controls_put(inner, controls_for_region(controls));
  run(region, inner, arguments, count);
  set_context(outer);
  controls_put(outer, controls);
}

INLINE void __kmpc_parallel_51(const void *ident, int32_t id, int32_t is_enabled, int32_t asked,
                               int32_t binding, void (*region)(void), RegionWrapper *wrapper,
                               void **arguments, int64_t count) {
  TRACE();
  Context outer = context_of(id), inner = one_level_deeper(outer);
  bool is_outermost = level_of(outer) == 0;
  // flang gives no wrapper, and leaves what a region shares on a stack that workers cannot read.
  if ((outer & CONTEXT_GENERIC) && !wrapper) is_enabled = false;
  if (is_outermost) inner |= team_bits(outer, is_enabled, asked);
  if (is_outermost && !(outer & CONTEXT_GENERIC))
    run_in_block(region, outer, inner, arguments, (size_t)count);
  else if (is_outermost && (inner & CONTEXT_TEAM_SIZE))
    workers_run(wrapper, inner, arguments, (size_t)count);
  else
    run_alone(region, outer, inner, arguments, (size_t)count);
}

INLINE void __kmpc_parallel_60(const void *ident, int32_t id, int32_t is_enabled, int32_t asked,
                               int32_t binding, void (*region)(void), RegionWrapper *wrapper,
                               void **arguments, int64_t count, int32_t is_strict) {
  Context outer = context_of(id);
  uint32_t most = level_of(outer) == 0 ? most_team_size(outer) : 1;
  if (is_strict && is_enabled && asked > 0 && (uint32_t)asked > most)
    fail("num_threads(strict: ...) asks for more threads than there are", "raise thread_limit");
  __kmpc_parallel_51(ident, id, is_enabled, asked, binding, region, wrapper, arguments, count);
}

// A GPU's threads have no places to be bound to.
INLINE void __kmpc_push_proc_bind(const void *ident, int32_t id, int32_t binding) {}
