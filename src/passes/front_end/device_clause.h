// clang refuses a negative number in a device clause, but not a C variable that is `const`. It
// folds that to the -1 that stands for no clause, before host/device_clauses.c could tell them
// apart.
#pragma once

#include "wire/device_number.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtOpenMP.h>

inline void translate_initial_device(const clang::ASTContext &context,
                                     const clang::OMPExecutableDirective *directive) {
  for (const auto *clause : directive->getClausesOfKind<clang::OMPDeviceClause>()) {
    clang::Expr::EvalResult number;
    if (!clause->getDevice()->EvaluateAsInt(number, context) ||
        number.Val.getInt() != INITIAL_DEVICE)
      continue;
    *const_cast<clang::OMPDeviceClause *>(clause)->children().begin() =
        clang::IntegerLiteral::Create(context, llvm::APInt(32, CLAUSE_INITIAL_DEVICE, true),
                                      context.IntTy, clause->getBeginLoc());
  }
}
