// What flang's analysis knows of private variables, and its FIR no longer tells.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
#include <functional>

namespace Fortran::semantics {
class SemanticsContext;
}

// Corrects which variables are private where no clause says so, between flang's analysis and its
// lowering. `source` is called no sooner.
void correct_sharing_before_lowering(
    std::function<Fortran::semantics::SemanticsContext &()> source);

extern "C" {
#endif

// Whether the directive that starts on this line names the variable in a `private` clause.
bool sharing_has_private_clause(unsigned line, const char *name);

#ifdef __cplusplus
}
#endif
