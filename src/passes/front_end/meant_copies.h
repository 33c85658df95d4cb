// clang marks a scalar as implicitly firstprivate whether the construct says nothing of it, or has
// `defaultmap(firstprivate)` or a `default` that gives it a copy. The checker reports lost writes
// to the first kind alone.
#pragma once

#include <clang/AST/StmtOpenMP.h>

// Makes the second kind explicit, in a target directive.
void mark_meant_copies(clang::OMPExecutableDirective *directive);
