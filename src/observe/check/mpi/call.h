// A call of MPI that the preloaded library has caught. Ferry is built without MPI's header, so each
// argument is a word: a pointer, a handle, or a narrower number with anything in the upper half.
#pragma once

#include "base/util.h"

typedef uintptr_t MpiWord;

typedef enum {
#define FUNCTION(name, ...) MPI_CALL_##name,
#define MANAGER FUNCTION
#include "observe/check/mpi/functions.def"
#undef FUNCTION
#undef MANAGER
} MpiFunction;

// As many as any of those functions has. One with fewer ignores the rest.
#define MPI_PARAMETERS                                                                             \
  MpiWord a, MpiWord b, MpiWord c, MpiWord d, MpiWord e, MpiWord f, MpiWord g, MpiWord h,          \
      MpiWord i, MpiWord j, MpiWord k, MpiWord l
#define MPI_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l
typedef int MpiCode(MPI_PARAMETERS);

typedef struct MpiCall {
  MpiFunction function;
  bool is_large; // its name ends in _c, and its counts have 64 bits
  MpiCode *next; // the library's own, or the next tool's
  const void *caller;
  MpiWord arguments[12];
} MpiCall;

// Returns 0 on success, as MPI does.
static inline int mpi_pass_on(const MpiCall *call) {
  const MpiWord *w = call->arguments;
  return call->next(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11]);
}
