// Gives the iterations of a `target teams loop` to a GPU's threads. If its body calls any function,
// even sqrt, clang uses only one thread of each team.
#pragma once

#include <clang/AST/StmtOpenMP.h>

void spread_teams_loop(const clang::ASTContext &context, clang::OMPExecutableDirective *directive);
