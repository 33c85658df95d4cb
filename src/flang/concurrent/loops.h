// The kernels that -fdo-concurrent-to-openmp=device makes of DO CONCURRENT loops.
#pragma once

#include "flang/items.h"

// The groups of operands of a fir.do_concurrent.loop, which is what such a kernel is made from.
enum { LOOP_LOWER, LOOP_UPPER, LOOP_STEP, LOOP_LOCALS, LOOP_REDUCED };
// Those of an hlfir.declare.
enum { DECLARED_SHAPE = 1, DECLARED_SCOPE = 3 };

// Whether such a loop's LOCAL and LOCAL_INIT variables need no more than storage of a constant
// size.
bool concurrent_has_plain_locals(MlirOperation loop);
// Has each iteration copy those for itself, in place of the clauses.
void concurrent_copy_locals(MlirOperation loop);
// Puts plain loops in its place. Its locals must be plain.
void concurrent_make_serial(MlirOperation loop);
// Leaves it one iteration, in which plain loops do the work.
void concurrent_give_to_one_thread(MlirOperation loop);

// Only the host's compilation says it.
void concurrent_warn(MlirOperation loop, const char *text);

// The kernels' omp.target operations. They are known by the names of their items, which are
// symbols.
Operations concurrent_loops(MlirOperation module);

// Whether a procedure is declared for devices. flang marks one that only holds kernels as the
// host's.
bool is_for_devices(MlirOperation function);

// A variable from outside such a loop.
typedef struct {
  MlirOperation item;
  MlirOperation declaration; // the kernel's hlfir.declare
} Captured;

typedef VECTOR(Captured) Captures;

Captures concurrent_captures(MlirOperation target);
// Has the kernel get the variable's address and not its value. `words` are the map type.
void concurrent_map(MlirOperation item, const char *words);
