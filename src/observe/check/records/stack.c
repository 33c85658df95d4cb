#include "observe/check/records/stack.h"

#include "observe/check/records/state.h"
#include "platform/library.h"

#include <unwind.h>

// Further than this from the last top, the thread may have moved to another stack.
enum { USUAL_STACK = 8 * MIB };

static struct {
  __typeof__(_Unwind_Backtrace) *walk;
  __typeof__(_Unwind_GetCFA) *stack_pointer;
  __typeof__(_Unwind_GetIP) *code;
} unwinder;

static Shadow marked_pages;

Error *stack_start(void) {
  TRY(shadow_create(&marked_pages));
  const LibrarySymbol symbols[] = {
      {.name = "_Unwind_Backtrace", .slot = (void *)&unwinder.walk},
      {.name = "_Unwind_GetCFA", .slot = (void *)&unwinder.stack_pointer},
      {.name = "_Unwind_GetIP", .slot = (void *)&unwinder.code},
  };
  return library_open("libgcc_s.so.1", symbols, COUNT_OF(symbols), NULL);
}

typedef struct {
  uintptr_t goal, reached, code;
} Walk;

static _Unwind_Reason_Code step(struct _Unwind_Context *context, void *argument) {
  Walk *walk = argument;
  walk->reached = unwinder.stack_pointer(context);
  walk->code = unwinder.code(context);
  return walk->reached > walk->goal ? _URC_END_OF_STACK : _URC_NO_REASON;
}

// Stops at the first caller whose stack pointer lies above `goal`, or else at the last.
static Walk walk_up(uintptr_t goal) {
  Walk walk = {goal};
  unwinder.walk(step, &walk);
  return walk;
}

// Not by pthread_getattr_np, whose stack includes the thread-local variables.
static Extent stack_above(const void *address) {
  static _Thread_local uintptr_t top;
  if (top - (uintptr_t)address > USUAL_STACK) top = walk_up(UINTPTR_MAX).reached;
  return (Extent){(uintptr_t)address, MAX(top, (uintptr_t)address)};
}

static _Thread_local Extent marked;
static _Thread_local unsigned mark_depth;

void stack_mark_as_host(const void *frame) {
  if (mark_depth++) return;
  marked = stack_above(frame);
  shadow_fill(marked_pages,
              (Extent){extent_page_around(marked.begin).begin, extent_page_around(marked.end).end},
              true);
  shadow_change(states, marked, 0, STATE_HOST);
}

bool stack_may_hold(Extent extent) { return shadow_union(marked_pages, extent); }

void stack_unmark(void) {
  if (!--mark_depth) shadow_change(states, marked, STATE_HOST, 0);
}

Frame stack_frame_holding(uintptr_t address) {
  if (!extent_holds(stack_above(__builtin_frame_address(0)), address)) return (Frame){0};
  const Walk caller = walk_up(address);
  const Frame frame = {(const uintptr_t *)caller.reached - 1, caller.code};
  // Not every processor keeps the return address there.
  return caller.reached > address && !frame_has_ended(frame) ? frame : (Frame){0};
}
