// What host/lastprivate.c cannot read from the IR of a combined target construct.
#pragma once

#include <clang/AST/StmtOpenMP.h>

// A simd loop's counter has the same code whether or not a clause names it, but only one that is
// named belongs to a nowait region until that ends. So the construct captures each variable that
// is named with a volatile load, and any other with a plain one.
void mark_last_values(const clang::ASTContext &context,
                      const clang::OMPExecutableDirective *directive);

// A pointer that is firstprivate and lastprivate moves on the host as far as it did on the device.
// If it started as a device address, that means nothing once it has another target.
void refuse_retargeted_pointers(const clang::OMPExecutableDirective *directive);
