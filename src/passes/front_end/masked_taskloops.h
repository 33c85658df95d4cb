// Repairs the combined `masked taskloop` directives. Before release 20 clang emits no code for
// them, and no release reads their `filter`.
#pragma once

#include <clang/AST/StmtOpenMP.h>

void repair_masked_taskloop(const clang::ASTContext &context,
                            clang::OMPExecutableDirective *directive);
