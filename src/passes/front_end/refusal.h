#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Signals.h>

extern "C" {
#include "base/log.h"
}

// Ends the compiler with an error about the line of `at`.
[[noreturn]] inline void refuse(const clang::ASTContext &context, clang::SourceLocation at,
                                const llvm::Twine &reason) {
  const clang::PresumedLoc place = context.getSourceManager().getPresumedLoc(at);
  log_line("error: %s:%u: %s", place.getFilename(), place.getLine(), reason.str().c_str());
  llvm::sys::RunInterruptHandlers();
  exit(EXIT_FAILURE);
}
