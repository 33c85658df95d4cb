// clang fears that the callee has a loop which binds to the threads. The stride that is set here
// has normalize/distribute.c run each iteration as a team of one thread, so that does no harm.
#include "passes/front_end/teams_loops.h"

#include "wire/lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Basic/Version.h>

using namespace clang;

namespace {

using TeamsLoop = OMPTargetTeamsGenericLoopDirective;
using Bodies = llvm::SmallPtrSet<const Stmt *, 16>;

void mark_stride(const ASTContext &context, OMPLoopDirective *loop) {
  auto *stride = cast<VarDecl>(cast<DeclRefExpr>(loop->getStrideVariable())->getDecl());
  const llvm::APInt mark(context.getIntWidth(stride->getType()), STRIDE_OF_TEAMS_LOOP);
  stride->setInit(IntegerLiteral::Create(context, mark, stride->getType(), loop->getBeginLoc()));
}

// NULL if it cannot be seen.
const Stmt *body_of(const FunctionDecl *function) {
  const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
  return (pattern ? pattern : function)->getBody();
}

#if CLANG_VERSION_MAJOR < 19 // every such loop is for the threads, whatever it calls

bool may_bind_to_threads(const SourceManager &sources, const Stmt *statement, Bodies &seen) {
  if (!statement) return false;
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement))
    return !isa<OMPAtomicDirective, OMPSimdDirective>(directive);
  if (const auto *call = dyn_cast<CallExpr>(statement)) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee) return true;
    const Stmt *body = body_of(callee);
    if (!body && !callee->getBuiltinID() && !sources.isInSystemHeader(callee->getLocation()))
      return true;
    if (seen.insert(body).second && may_bind_to_threads(sources, body, seen)) return true;
  }
  return llvm::any_of(statement->children(),
                      [&](const Stmt *part) { return may_bind_to_threads(sources, part, seen); });
}

} // namespace

void spread_teams_loop(const ASTContext &context, OMPExecutableDirective *directive) {
  Bodies seen;
  if (isa<TeamsLoop, OMPTeamsGenericLoopDirective>(directive) &&
      may_bind_to_threads(context.getSourceManager(), directive->getRawStmt(), seen))
    mark_stride(context, cast<OMPLoopDirective>(directive));
}

#else

// The flag is private, and only an explicit instantiation may name it.
bool &is_for_threads(TeamsLoop &loop);
template <bool TeamsLoop::*flag> struct FlagAccess {
  friend bool &is_for_threads(TeamsLoop &loop) { return loop.*flag; }
};
template struct FlagAccess<&TeamsLoop::CanBeParallelFor>;

bool needs_one_thread_only(const OMPExecutableDirective *directive) {
  const auto *binding = directive->getSingleClause<OMPBindClause>();
  return isa<OMPAtomicDirective, OMPSimdDirective, OMPGenericLoopDirective>(directive) &&
         !(binding && binding->getBindKind() == OMPC_BIND_parallel);
}

// As far as the callees can be seen. A region in one that cannot is right too, with one thread.
bool has_use_for_threads(const Stmt *statement, bool is_in_callee, Bodies &seen) {
  if (!statement) return false;
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement)) {
    if (is_in_callee ? isOpenMPParallelDirective(directive->getDirectiveKind())
                     : !needs_one_thread_only(directive))
      return true;
    return directive->hasAssociatedStmt() &&
           has_use_for_threads(directive->getRawStmt(), is_in_callee, seen);
  }
  const auto *call = dyn_cast<CallExpr>(statement);
  if (const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr) {
    const Stmt *body = body_of(callee);
    if (seen.insert(body).second && has_use_for_threads(body, true, seen)) return true;
  }
  return llvm::any_of(statement->children(), [&](const Stmt *part) {
    return has_use_for_threads(part, is_in_callee, seen);
  });
}

} // namespace

// The host keeps clang's form, and the two have to agree on lastprivate.
void spread_teams_loop(const ASTContext &context, OMPExecutableDirective *directive) {
  const llvm::Triple &target = context.getTargetInfo().getTriple();
  auto *loop = dyn_cast<TeamsLoop>(directive);
  Bodies seen;
  if (!loop || loop->canBeParallelFor() || !(target.isNVPTX() || target.isAMDGCN()) ||
      loop->hasClausesOfKind<OMPLastprivateClause>() ||
      has_use_for_threads(loop->getRawStmt(), false, seen))
    return;
  is_for_threads(*loop) = true;
  mark_stride(context, loop);
}
#endif
