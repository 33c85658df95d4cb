#include "flang/sharing.h"

#include "flang/builder/imports.h"

#include <flang/Semantics/scope.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>
#include <mlir/Target/LLVMIR/Import.h>

using Fortran::semantics::Scope;
using Fortran::semantics::Symbol;

namespace {

std::function<Scope &()> file_scope;

// The text is flang's own copy: in lower case, with macros expanded and continued lines joined.
bool is_target(const Scope &construct) {
  llvm::StringRef text(construct.sourceRange().begin(), construct.sourceRange().size());
  text.consume_front("!$omp");
  return text.ltrim().starts_with("target");
}

// A variable of a BLOCK inside the construct has no original to copy, and the lowering crashes.
bool is_declared_inside(const Symbol &variable, const Scope &construct) {
  return construct.Contains(variable.GetUltimate().owner());
}

// OpenMP does not count a CHARACTER variable as a scalar, so `target` maps it.
bool is_character(const Symbol &variable) {
  const auto *type = variable.GetUltimate().GetType();
  return type && type->category() == Fortran::semantics::DeclTypeSpec::Character;
}

void correct(Scope &scope) {
  for (Scope &inner : scope.children()) correct(inner);
  if (scope.kind() != Scope::Kind::OtherConstruct) return;
  for (auto &[name, symbol] : scope) {
    if (!symbol->test(Symbol::Flag::OmpImplicit) || !symbol->test(Symbol::Flag::OmpFirstPrivate))
      continue;
    if (is_declared_inside(*symbol, scope) || (is_target(scope) && is_character(*symbol)))
      symbol->flags().reset(Symbol::Flag::OmpImplicit).reset(Symbol::Flag::OmpFirstPrivate);
  }
}

// flang offers no hook between its analysis and its lowering, but the lowering starts with this.
mlir::DataLayoutSpecInterface start_lowering(const llvm::DataLayout &layout,
                                             mlir::MLIRContext *context) {
  if (file_scope) correct(std::exchange(file_scope, nullptr)());
  return mlir::translateDataLayout(layout, context);
}

} // namespace

void correct_sharing_before_lowering(std::function<Scope &()> file) {
  file_scope = std::move(file);
  const Import hook = {"_ZN4mlir19translateDataLayoutERKN4llvm10DataLayoutEPNS_11MLIRContextE",
                       reinterpret_cast<void *>(start_lowering)};
  imports_replace(&hook, 1);
}
