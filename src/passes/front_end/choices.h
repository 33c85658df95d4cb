// Refuses the choices that OpenMP makes at run time and clang makes while it parses, wrongly.
#pragma once

#include <clang/AST/StmtOpenMP.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Token.h>

// A metadirective leaves only its chosen variant in the syntax tree, so this watches the tokens.
// It refuses on sight the selectors that clang does not evaluate. The compiler keeps its address.
class Metadirectives {
  clang::CompilerInstance &compiler;
  llvm::DenseSet<clang::SourceLocation> token_places;
  clang::Token previous{};
  unsigned depth = 0; // 1 in a directive, and more inside its parentheses
  bool is_in_metadirective = false;

  void refuse_selector() const;
  void watch(const clang::Token &token);

public:
  explicit Metadirectives(clang::CompilerInstance &current);

  // clang takes a condition for false unless it is a constant.
  void refuse_run_time_conditions() const;
};

// clang takes the argument of `nowait` for true.
void refuse_conditional_nowait(const clang::ASTContext &context,
                               const clang::OMPExecutableDirective *directive);
