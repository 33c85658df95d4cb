#include "flang/sharing.h"

#include "flang/builder/imports.h"

#include <flang/Semantics/semantics.h>
#include <llvm/Support/Regex.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>
#include <mlir/Target/LLVMIR/Import.h>

using Fortran::semantics::Scope;
using Fortran::semantics::SemanticsContext;
using Fortran::semantics::Symbol;

namespace {

std::function<SemanticsContext &()> analysis;

// The text is flang's own copy: in lower case, with macros expanded and continued lines joined.
llvm::StringRef directive_of(const Scope &construct) {
  llvm::StringRef text(construct.sourceRange().begin(), construct.sourceRange().size());
  text.consume_front("!$omp");
  return text.split('\n').first.ltrim();
}

bool is_target(const Scope &construct) { return directive_of(construct).starts_with("target"); }

bool starts_on(const Scope &scope, unsigned line) {
  auto ends = analysis().allCookedSources().GetSourcePositionRange(scope.sourceRange());
  return ends && static_cast<unsigned>(ends->first.line) == line;
}

bool has_directive(const Scope &scope, unsigned line, const llvm::Regex &pattern) {
  if (scope.kind() == Scope::Kind::OtherConstruct && pattern.match(directive_of(scope)) &&
      starts_on(scope, line))
    return true;
  return llvm::any_of(scope.children(),
                      [&](const Scope &inner) { return has_directive(inner, line, pattern); });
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

// flang can miss that a host-associated scalar is in the construct's own `map` clause.
bool is_mapped(const Symbol &variable, const Scope &construct) {
  const llvm::Regex pattern(R"([ ,)]map *\((([^()]|\([^()]*\))*[:, ])?)" +
                            llvm::Regex::escape(variable.name().ToString()) + " *[,)]");
  return pattern.match(directive_of(construct));
}

void correct(Scope &scope) {
  for (Scope &inner : scope.children()) correct(inner);
  if (scope.kind() != Scope::Kind::OtherConstruct) return;
  for (auto &[name, symbol] : scope) {
    if (!symbol->test(Symbol::Flag::OmpImplicit) || !symbol->test(Symbol::Flag::OmpFirstPrivate))
      continue;
    if (is_declared_inside(*symbol, scope) ||
        (is_target(scope) && (is_character(*symbol) || is_mapped(*symbol, scope))))
      symbol->flags().reset(Symbol::Flag::OmpImplicit).reset(Symbol::Flag::OmpFirstPrivate);
  }
}

// flang offers no hook between its analysis and its lowering, but the lowering starts with this.
mlir::DataLayoutSpecInterface start_lowering(const llvm::DataLayout &layout,
                                             mlir::MLIRContext *context) {
  correct(analysis().globalScope());
  return mlir::translateDataLayout(layout, context);
}

} // namespace

bool sharing_has_private_clause(unsigned line, const char *name) {
  const llvm::Regex pattern("[ ,)]private *\\(([^)]*,)? *" + llvm::Regex::escape(name) + " *[,)]");
  return has_directive(analysis().globalScope(), line, pattern);
}

void correct_sharing_before_lowering(std::function<SemanticsContext &()> source) {
  analysis = std::move(source);
  const Import hook = {"_ZN4mlir19translateDataLayoutERKN4llvm10DataLayoutEPNS_11MLIRContextE",
                       reinterpret_cast<void *>(start_lowering)};
  imports_replace(&hook, 1);
}
