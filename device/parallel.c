// Parallel regions.
#include "device/invoke.h"
#include "device/sharing.h"
#include "device/workers.h"

static INLINE Context one_level_deeper(Context context) {
  return level_of(context) < DEEPEST_LEVEL ? context + (1u << CONTEXT_LEVEL_SHIFT) : context;
}

// The bits that describe the outermost team. `asked` is not positive without a num_threads clause.
static INLINE Context team_bits(Context outer, bool is_enabled, int32_t asked) {
  uint32_t most = most_team_size(outer);
  if (!is_enabled) return 0;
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

INLINE void __kmpc_parallel_51(const void *ident, int32_t id, int32_t is_enabled, int32_t asked,
                               int32_t binding, void (*region)(void), RegionWrapper *wrapper,
                               void **arguments, int64_t count) {
  Context outer = context_of(id), inner = one_level_deeper(outer);
  bool is_outermost = level_of(outer) == 0;
  // flang gives no wrapper, and leaves what a region shares on a stack that workers cannot read.
  if ((outer & CONTEXT_GENERIC) && !wrapper) is_enabled = false;
  if (is_outermost) inner |= team_bits(outer, is_enabled, asked);
  if (is_outermost && (outer & CONTEXT_GENERIC) && (inner & CONTEXT_TEAM_SIZE)) {
    workers_run(wrapper, inner, arguments, (size_t)count);
    return;
  }

  // Either the whole block is here, or one thread that runs the region by itself.
  bool is_whole_block_here = is_outermost && !(outer & CONTEXT_GENERIC);
  bool must_meet = is_whole_block_here && needs_block_barriers(outer, inner);
  if (must_meet && (inner & CONTEXT_TEAM_SIZE) && gpu_thread_id(0) == 0) gpu_prepare_team_sync();
  if (must_meet) gpu_sync_block();
  if (is_whole_block_here && deserves_own_copy(inner))
    run(region, inner | CONTEXT_USUAL_BLOCK, arguments, (size_t)count);
  else if (!is_whole_block_here || (inner & CONTEXT_WHOLE_BLOCK) ||
           gpu_thread_id(0) < outermost_team_size(inner))
    run(region, inner, arguments, (size_t)count);
  if (must_meet) gpu_sync_block();
  set_context(outer);
}

INLINE void __kmpc_parallel_60(const void *ident, int32_t id, int32_t is_enabled, int32_t asked,
                               int32_t binding, void (*region)(void), RegionWrapper *wrapper,
                               void **arguments, int64_t count, int32_t is_strict) {
  Context outer = context_of(id);
  uint32_t most = level_of(outer) == 0 ? most_team_size(outer) : 1;
  if (is_strict && is_enabled && asked > 0 && (uint32_t)asked > most)
    fail("num_threads(strict: ...) asks for more threads than there are; raise thread_limit");
  __kmpc_parallel_51(ident, id, is_enabled, asked, binding, region, wrapper, arguments, count);
}
