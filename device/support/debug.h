// Messages and checks for debugging. Each kind is on only if the program was compiled with its bit
// in -fopenmp-target-debug, and runs with it too. Without the flag they fold away.
#pragma once

#include "device/context.h"
#include "device/support/fault.h"

extern const uint32_t __omp_rtl_debug_kind;

static inline INLINE bool debug_is_on(uint32_t kind) {
  return (__omp_rtl_debug_kind & kind) && (__omp_rtl_device_environment.debug_bits & kind);
}

// Prints the team, the thread, and the two texts.
void debug_say(const char *first, const char *second);

static inline INLINE void debug_call(const char *function) {
  if (debug_is_on(DEBUG_CALLS)) debug_say("calls ", function);
}
#define TRACE() debug_call(__func__)

// Something valid that the program's author probably did not expect.
static inline INLINE void debug_problem(const char *problem) {
  if (debug_is_on(DEBUG_PROBLEMS)) debug_say("note: ", problem);
}

#define DEBUG_REQUIRE(condition, cause, remedy)                                                    \
  do {                                                                                             \
    if (debug_is_on(DEBUG_ASSERTIONS) && !(condition)) fail(cause, remedy);                        \
  } while (0)
