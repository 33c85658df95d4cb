// Keeps clang 23 from fusing a GPU's `distribute` with the loop inside it, as it does for a
// combined loop that reduces and names no schedule. A fused loop never learns which team had the
// last iteration, and a `teams loop` that has no loop inside runs its body once for each team.
#pragma once

#include <clang/AST/StmtOpenMP.h>

void keep_loops_apart(const clang::ASTContext &context, clang::OMPExecutableDirective *directive);
