// The calls that the passes add to a kernel for `ferry check`, so that it can find races. The
// checker's hooks define them (src/observe/check/probe/hooks.c).
#pragma once

// `ferry cc --check` gives it to functions, for the passes to know.
#define CHECK_ATTRIBUTE "ferry-check"

// An image has this symbol if the passes have marked its code.
#define RACE_MARKED_SYMBOL "__ferry_races_are_marked"

// (uint64_t number): an iteration of a shared loop begins.
#define RACE_ITERATION_HOOK "__ferry_race_iteration"
// (void *address, size_t size, const char *encoded): a variable that threads may come to
// share.
#define RACE_VARIABLE_HOOK "__ferry_race_variable"
// (void *address, size_t size, uint32_t flags): comes before an atomic operation, or with a size of
// 0 before a fence or a volatile read.
#define RACE_ATOMIC_HOOK "__ferry_race_atomic"
// (uint32_t begins): encloses a reduction's use of the original, other than between
// __kmpc_reduce and its end.
#define RACE_REDUCTION_HOOK "__ferry_race_reduction"

enum {
  ATOMIC_WRITES = 1 << 0,
  ATOMIC_OBSERVES = 1 << 1, // the program uses the value that it reads
  ATOMIC_ACQUIRES = 1 << 2,
  ATOMIC_RELEASES = 1 << 3,
};
