#include "passes/front_end/undefined_checks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Config/llvm-config.h>

extern "C" {
#include "base/log.h"
}

using namespace clang;

namespace {

#if LLVM_VERSION_MAJOR >= 19
using CheckedSection = ArraySectionExpr;
#else
using CheckedSection = OMPArraySectionExpr;
#endif

const SanitizerMask branching_checks = SanitizerKind::Undefined | SanitizerKind::Integer |
                                       SanitizerKind::Nullability |
                                       SanitizerKind::FloatDivideByZero;

bool checks_host(const LangOptions &options) {
  return !options.OpenMPIsTargetDevice && options.Sanitize.hasOneOf(branching_checks);
}

bool is_variable_or_number(const Expr *value) {
  return isa<DeclRefExpr, IntegerLiteral>(value->IgnoreParenImpCasts());
}

// Such as `a` and `a[0:n]`. Before release 20, C's sum of a null pointer and 0 had a check too.
bool needs_no_check(const Stmt *item) {
  const auto *section = dyn_cast<CheckedSection>(item);
  if (!section) return isa<Expr>(item) && is_variable_or_number(cast<Expr>(item));
  const Expr *first = section->getLowerBound(), *length = section->getLength();
  const auto *number = first ? dyn_cast<IntegerLiteral>(first->IgnoreParenImpCasts()) : nullptr;
  return LLVM_VERSION_MAJOR >= 20 && is_variable_or_number(section->getBase()) &&
         section->getBase()->IgnoreParenImpCasts()->getType()->isPointerType() &&
         (!first || (number && number->getValue().isZero())) && length &&
         is_variable_or_number(length);
}

bool may_have_checks(const OMPExecutableDirective *directive) {
  for (OMPClause *clause : directive->clauses())
    if (!isa<OMPIfClause, OMPDeviceClause>(clause) && !all_of(clause->children(), needs_no_check))
      return true;
  return false;
}

struct MapperFinder : RecursiveASTVisitor<MapperFinder> {
  static bool VisitOMPDeclareMapperDecl(const OMPDeclareMapperDecl *) { return false; }
};

} // namespace

void drop_checks_round_data_region(ASTContext &context, OMPExecutableDirective *directive) {
  if (!checks_host(context.getLangOpts()) || !isa<OMPTargetDataDirective>(directive) ||
      !may_have_checks(directive))
    return;
  StringRef groups[] = {"undefined", "integer", "nullability", "float-divide-by-zero"};
  // The region may lie in others, which become functions or do not.
  DeclContext *holder = directive->getInnermostCapturedStmt()->getCapturedDecl();
  do {
    holder = holder->getParent();
    cast<Decl>(holder)->addAttr(NoSanitizeAttr::CreateImplicit(context, groups, std::size(groups)));
  } while (isa<CapturedDecl>(holder));
}

void drop_checks_for_mappers(LangOptions &options, Decl *declaration) {
  if (LLVM_VERSION_MAJOR < 20 || !checks_host(options) || MapperFinder().TraverseDecl(declaration))
    return;
  options.Sanitize.clear(branching_checks);
  log_line("note: clang cannot compile a mapper with -fsanitize=undefined, so only "
           "this file's kernels are checked.");
}
