// clang leaves the host's code in pieces if a branch arises while it evaluates the clauses of
// `target data` or of a mapper, and each check of -fsanitize=undefined is a branch. So the code
// round those goes unchecked. Kernels are compiled apart, and keep their checks.
#pragma once

namespace clang {
class ASTContext;
class Decl;
class LangOptions;
class OMPExecutableDirective;
} // namespace clang

// For the function that holds the directive, if need be.
void drop_checks_round_data_region(clang::ASTContext &context,
                                   clang::OMPExecutableDirective *directive);
// For the rest of the file, if `declaration` has a mapper: that is compiled wherever it is first
// needed, and takes no attribute.
void drop_checks_for_mappers(clang::LangOptions &options, clang::Decl *declaration);
