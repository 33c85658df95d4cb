// Static variables of which each team has its own:
//
//   #pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
//   #pragma omp groupprivate(tile)
//
// clang heeds the first only on a GPU, and the second nowhere. All teams would share one copy.
#pragma once

#include <clang/AST/Attr.h>

// For a declaration that the directive has just named.
void place_allocated_static(const clang::Decl *declaration, const clang::Attr *allocation);
// For those within `declaration`. Ends the compiler if it is too late for one.
void place_groupprivates(clang::Decl *declaration);
