// What flang's analysis knows of how variables are shared, and its FIR no longer tells. A `line` is
// the one on which a directive or a loop starts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
namespace Fortran::frontend {
class CompilerInstance;
}

// Has the attributes that no clause states corrected, between flang's analysis and its lowering.
void correct_sharing_before_lowering(Fortran::frontend::CompilerInstance &compiler);

extern "C" {
#endif

bool sharing_has_private_clause(unsigned line, const char *name);
// Whether the directive has a `default` clause that asks for private copies, and will get none.
bool sharing_has_ignored_default(unsigned line);

// An integer expression in a clause. NULL stands for one that is absent.
typedef struct Bound {
  enum { BOUND_UNKNOWN, BOUND_NUMBER, BOUND_VARIABLE, BOUND_OPERATION } kind;
  int64_t number;
  const char *name; // of the variable, or of the operation in MLIR
  const struct Bound *left, *right;
} Bound;

typedef struct {
  const Bound *first, *last; // the same for a single subscript
} BoundPair;

// flang gives `sections` the line of what comes before it. This stands for all such directives.
enum { ANY_SECTIONS_LINE = 0 };

// Whether the directive's `reduction` names any section or element of the array.
bool sharing_reduces_part(unsigned line, const char *name);
// What the directive's `reduction` selects in one dimension of the array. Both ends are NULL unless
// it names a section or an element, and only one.
BoundPair sharing_reduced_range(unsigned line, const char *name, size_t dimension);

// Whether the DO CONCURRENT names the variable in SHARED.
bool sharing_has_shared_locality(unsigned line, const char *name);
// Whether the procedure's argument at `place` is known to be INTENT(IN). `symbol` is its name in
// FIR.
bool sharing_is_input(const char *symbol, unsigned place);

#ifdef __cplusplus
}
#endif
