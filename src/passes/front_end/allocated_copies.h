// On a GPU, clang gives a whole team one private copy if an `allocate` clause names the team's
// memory or constant memory:
//
//   #pragma omp parallel private(x) allocate(omp_pteam_mem_alloc : x)
#pragma once

#include <clang/AST/StmtOpenMP.h>

// Gives such copies an allocator that repair/allocated_locals.c turns into a local.
void keep_copies_private(clang::ASTContext &context,
                         const clang::OMPExecutableDirective *directive);
