// Finds the OpenMP directives in a declaration that the parser has handed over.
#pragma once

#include <clang/AST/StmtOpenMP.h>

using DirectiveVisitor = llvm::function_ref<void(clang::OMPExecutableDirective *)>;

// Outer directives come first, and one in a class may come twice. A template is left for its
// instances, which are handed over too.
void each_directive(clang::Decl *declaration, DirectiveVisitor visit);

inline bool is_target_region(const clang::OMPExecutableDirective *directive) {
  return clang::isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
}
