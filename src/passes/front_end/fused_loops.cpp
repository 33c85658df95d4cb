#include "passes/front_end/fused_loops.h"

#include "passes/own_release.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/TargetInfo.h>

using namespace clang;

namespace {

// A directive has room for only the clauses that it was parsed with. What makes more room is
// private, and only an explicit instantiation may name it.
struct PartsAccess {
  OMPChildren *OMPExecutableDirective::*member;
  size_t (*size)(unsigned clause_count, bool has_statement, unsigned child_count);
  OMPChildren *(*create)(void *room, ArrayRef<OMPClause *>, Stmt *, unsigned child_count);
};
PartsAccess parts_access();

template <auto member, auto size, decltype(PartsAccess::create) create> struct Grant {
  friend PartsAccess parts_access() { return {member, size, create}; }
};
template struct Grant<&OMPExecutableDirective::Data, &OMPChildren::size, &OMPChildren::Create>;

void add_clause(const ASTContext &context, OMPExecutableDirective &directive, OMPClause *clause) {
  const PartsAccess access = parts_access();
  OMPChildren *&parts = directive.*access.member;
  SmallVector<OMPClause *> clauses(directive.clauses());
  clauses.push_back(clause);
  const ArrayRef<Stmt *> children = parts->getChildren();
  void *room = context.Allocate(access.size(clauses.size(), true, children.size()));
  parts = access.create(room, clauses, directive.getAssociatedStmt(), children.size());
  llvm::copy(children, parts->getChildren().begin());
}

} // namespace

// The clause is schedule(static, 1), which is a GPU's default.
void keep_loops_apart(const ASTContext &context, OMPExecutableDirective *directive) {
  const llvm::Triple &target = context.getTargetInfo().getTriple();
  if (!OWN_RELEASE->fuses_reducing_loops || !(target.isNVPTX() || target.isAMDGCN()) ||
      !isOpenMPLoopBoundSharingDirective(directive->getDirectiveKind()) ||
      !directive->hasClausesOfKind<OMPReductionClause>() ||
      directive->hasClausesOfKind<OMPScheduleClause>())
    return;
  const SourceLocation at = directive->getBeginLoc();
  Expr *one = IntegerLiteral::Create(context, llvm::APInt(32, 1), context.UnsignedIntTy, at);
  add_clause(context, *directive,
             new (context) OMPScheduleClause(at, at, at, at, at, OMPC_SCHEDULE_static, one, nullptr,
                                             OMPC_SCHEDULE_MODIFIER_unknown, {},
                                             OMPC_SCHEDULE_MODIFIER_unknown, {}));
}
