// Finds the OpenMP directives in a declaration that the parser has handed over.
#pragma once

#include <clang/AST/StmtOpenMP.h>

using DirectiveVisitor = llvm::function_ref<void(const clang::OMPExecutableDirective *)>;

// Outer directives come first. A template is left for its instances, which are handed over too.
void each_directive(const clang::Decl *declaration, DirectiveVisitor visit);

inline bool is_target_region(const clang::OMPExecutableDirective *directive) {
  return clang::isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
}
