#include "passes/front_end/allocated_copies.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>

using namespace clang;

namespace {

void move_copy(ASTContext &context, Expr *copy) {
  auto *name = dyn_cast_or_null<DeclRefExpr>(copy);
  const auto *old = name ? name->getDecl()->getAttr<OMPAllocateDeclAttr>() : nullptr;
  if (!old || (old->getAllocatorType() != OMPAllocateDeclAttr::OMPPTeamMemAlloc &&
               old->getAllocatorType() != OMPAllocateDeclAttr::OMPConstMemAlloc))
    return;
  name->getDecl()->dropAttr<OMPAllocateDeclAttr>();
  name->getDecl()->addAttr(OMPAllocateDeclAttr::CreateImplicit(
      context, OMPAllocateDeclAttr::OMPCGroupMemAlloc, old->getAllocator(), old->getAlignment()));
}

SmallVector<Expr *> copies_of(OMPClause *clause) {
  if (auto *own = dyn_cast<OMPPrivateClause>(clause)) return to_vector(own->private_copies());
  if (auto *first = dyn_cast<OMPFirstprivateClause>(clause))
    return to_vector(first->private_copies());
  if (auto *last = dyn_cast<OMPLastprivateClause>(clause)) return to_vector(last->private_copies());
  if (auto *linear = dyn_cast<OMPLinearClause>(clause)) return to_vector(linear->privates());
  if (auto *sum = dyn_cast<OMPReductionClause>(clause)) return to_vector(sum->privates());
  return {};
}

} // namespace

void keep_copies_private(ASTContext &context, const OMPExecutableDirective *directive) {
  const llvm::Triple &target = context.getTargetInfo().getTriple();
  if (!target.isNVPTX() && !target.isAMDGCN()) return;
  for (OMPClause *clause : directive->clauses())
    for (Expr *copy : copies_of(clause)) move_copy(context, copy);
}
