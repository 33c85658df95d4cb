// The checker behind `ferry check`: see docs/checking.md. It sleeps unless that command has started
// the program.
//
//   follow, routines   the runtime's events   \                      / explain, phrases, element
//   access             loads and stores        > ledger, coherence, <
//   lifetimes, regions malloc, free and tasks /  copies, values      \ report, journal
#pragma once

#include "base/error.h"
#include "observe/check/link.h"

// When the library is loaded, before anything registers a handler for fork.
MUST_USE Error *checker_start(void);
// After the program's destructors.
void checker_finish(void);
// NULL if the checker sleeps.
const CheckLink *checker_link(void);
// It holds a program to the rules of a GPU with memory of its own. False while it sleeps.
bool checker_forbids_kernels(const void *host, size_t size);
