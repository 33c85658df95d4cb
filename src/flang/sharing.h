// What flang's analysis knows of how variables are shared, and its FIR no longer tells. A `line` is
// the one on which a directive or a loop starts.
#pragma once

#include <stdbool.h>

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
// Whether the DO CONCURRENT names the variable in SHARED.
bool sharing_has_shared_locality(unsigned line, const char *name);
// Whether the procedure's argument at `place` is known to be INTENT(IN). `symbol` is its name in
// FIR.
bool sharing_is_input(const char *symbol, unsigned place);

#ifdef __cplusplus
}
#endif
