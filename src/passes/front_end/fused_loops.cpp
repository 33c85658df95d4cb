#include "passes/front_end/fused_loops.h"

#include "passes/own_release.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/TargetInfo.h>

using namespace clang;

namespace {

// A directive has room for only the clauses that it was parsed with. What makes more room is
// private, and only an explicit instantiation may name it.
using PartsMaker = OMPChildren *(void *, ArrayRef<OMPClause *>, Stmt *, unsigned);
void add_clause(const ASTContext &context, OMPExecutableDirective &directive, OMPClause *clause);

template <auto member, auto size_of, PartsMaker *make> struct PartsAccess {
  friend void add_clause(const ASTContext &context, OMPExecutableDirective &directive,
                         OMPClause *clause) {
    OMPChildren *&parts = directive.*member;
    SmallVector<OMPClause *> clauses(directive.clauses());
    clauses.push_back(clause);
    const ArrayRef<Stmt *> children = parts->getChildren();
    void *room = context.Allocate(size_of(clauses.size(), true, children.size()));
    parts = make(room, clauses, directive.getAssociatedStmt(), children.size());
    llvm::copy(children, parts->getChildren().begin());
  }
};
template struct PartsAccess<&OMPExecutableDirective::Data, &OMPChildren::size,
                            &OMPChildren::Create>;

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
