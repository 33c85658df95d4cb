#include "passes/front_end/last_values.h"

#include "passes/front_end/refusal.h"
#include "passes/own_release.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace {

bool is_name_of(const Stmt *statement, const Decl *variable) {
  const auto *expression = dyn_cast_or_null<Expr>(statement);
  const auto *name = expression ? dyn_cast<DeclRefExpr>(expression->IgnoreParens()) : nullptr;
  return name && name->getDecl()->getCanonicalDecl() == variable->getCanonicalDecl();
}

template <class Clause> bool is_in(const OMPExecutableDirective *directive, const Decl *variable) {
  for (const Clause *clause : directive->getClausesOfKind<Clause>())
    for (const Stmt *item : clause->children())
      if (is_name_of(item, variable)) return true;
  return false;
}

// Gives *(type *)&variable.
Expr *viewed_as(const ASTContext &context, Expr *variable, QualType type) {
  Expr *address = UnaryOperator::Create(context, variable, UO_AddrOf, context.getPointerType(type),
                                        VK_PRValue, OK_Ordinary, variable->getExprLoc(), false, {});
  return UnaryOperator::Create(context, address, UO_Deref, type, VK_LValue, OK_Ordinary,
                               variable->getExprLoc(), false, {});
}

// Whether `value` is the pointer, give or take an offset.
bool is_based_on(const Expr *value, const Decl *pointer) {
  value = value->IgnoreParenCasts();
  if (const auto *choice = dyn_cast<ConditionalOperator>(value))
    return is_based_on(choice->getTrueExpr(), pointer) &&
           is_based_on(choice->getFalseExpr(), pointer);
  if (const auto *sum = dyn_cast<BinaryOperator>(value); sum && sum->isAdditiveOp())
    return is_based_on(sum->getRHS()->getType()->isPointerType() ? sum->getRHS() : sum->getLHS(),
                       pointer);
  if (const auto *address = dyn_cast<UnaryOperator>(value);
      address && address->getOpcode() == UO_AddrOf) {
    const auto *element = dyn_cast<ArraySubscriptExpr>(address->getSubExpr()->IgnoreParens());
    return element && is_based_on(element->getBase(), pointer);
  }
  return is_name_of(value, pointer);
}

// Whether `user` at most reads or moves its first operand, which is the pointer.
bool keeps_target(const Stmt *user, const Decl *pointer) {
  if (const auto *conversion = dyn_cast<CastExpr>(user))
    return !conversion->isGLValue() || conversion->getType().isConstQualified();
  if (const auto *step = dyn_cast<UnaryOperator>(user)) return step->isIncrementDecrementOp();
  const auto *assignment = dyn_cast<BinaryOperator>(user);
  return assignment && assignment->isAssignmentOp() &&
         (assignment->isCompoundAssignmentOp() || is_based_on(assignment->getRHS(), pointer));
}

// The first use that may give the pointer another target, or null.
const Stmt *find_retargeting(const Stmt *statement, const Decl *pointer) {
  if (!statement || isa<UnaryExprOrTypeTraitExpr>(statement)) return nullptr;
  if (is_name_of(statement, pointer)) return statement;
  if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
    return find_retargeting(lambda->getBody(), pointer);
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement))
    return directive->hasAssociatedStmt() ? find_retargeting(directive->getRawStmt(), pointer)
                                          : nullptr;
  for (const Stmt *part : statement->children()) {
    if (is_name_of(part, pointer) && keeps_target(statement, pointer)) continue;
    if (const Stmt *use = find_retargeting(part, pointer)) return use;
  }
  return nullptr;
}

[[noreturn]] void refuse_pointer(const Stmt *use, const VarDecl *pointer) {
  refuse(pointer->getASTContext(), use->getBeginLoc(),
         "'" + pointer->getName() +
             "' is firstprivate and lastprivate, and may get another target here, for which the "
             "host has no address. Keep an index in its place, or name the pointer itself in a "
             "map(tofrom:) clause to have its value copied untranslated.");
}

// clang 22 hands over a firstprivate pointer as it is, unless the construct maps its target.
bool may_be_translated(const OMPExecutableDirective *directive, const VarDecl *pointer) {
  if (is_in<OMPMapClause>(directive, pointer)) return false;
  for (const OMPMapClause *clause : directive->getClausesOfKind<OMPMapClause>())
    if (llvm::is_contained(clause->all_decls(), pointer->getCanonicalDecl())) return true;
  return !OWN_RELEASE->attaches_pointers || !pointer->hasLocalStorage() ||
         pointer->getType()->isReferenceType();
}

} // namespace

void mark_last_values(const ASTContext &context, const OMPExecutableDirective *directive) {
  if (!directive->hasClausesOfKind<OMPNowaitClause>()) return;
  auto *region = const_cast<CapturedStmt *>(directive->getCapturedStmt(llvm::omp::OMPD_target));
  for (auto [capture, value] : llvm::zip(region->captures(), region->capture_inits())) {
    if (!capture.capturesVariableByCopy() || !isa<DeclRefExpr>(value)) continue;
    const VarDecl *variable = capture.getCapturedVar();
    const QualType type = value->getType();
    const bool is_named = is_in<OMPLastprivateClause>(directive, variable) ||
                          is_in<OMPLinearClause>(directive, variable);
    if (is_named != type.isVolatileQualified())
      value = viewed_as(context, value, is_named ? type.withVolatile() : type.getUnqualifiedType());
  }
}

void refuse_retargeted_pointers(const OMPExecutableDirective *directive) {
  for (const auto &capture : directive->getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    if (!capture.capturesVariableByCopy() && !capture.capturesVariable()) continue;
    const VarDecl *variable = capture.getCapturedVar();
    if (!variable->getType().getNonReferenceType()->isPointerType() ||
        !is_in<OMPFirstprivateClause>(directive, variable) ||
        !is_in<OMPLastprivateClause>(directive, variable) ||
        !may_be_translated(directive, variable))
      continue;
    if (const Stmt *use = find_retargeting(directive, variable)) refuse_pointer(use, variable);
  }
}
