// clang parses the `iterator` modifier of `map`, `to` and `from`, and then moves one element.
#pragma once

#include <clang/AST/StmtOpenMP.h>

void refuse_data_iterators(const clang::ASTContext &context,
                           const clang::OMPExecutableDirective *directive);
