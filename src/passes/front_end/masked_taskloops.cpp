#include "passes/front_end/masked_taskloops.h"

#include "passes/front_end/refusal.h"
#include "passes/own_release.h"

using namespace clang;

namespace {

// The `master` directive that means the same and has the same fields, or NoStmtClass.
Stmt::StmtClass master_form(const Stmt *directive) {
  switch (directive->getStmtClass()) {
  case Stmt::OMPMaskedTaskLoopDirectiveClass: return Stmt::OMPMasterTaskLoopDirectiveClass;
  case Stmt::OMPMaskedTaskLoopSimdDirectiveClass: return Stmt::OMPMasterTaskLoopSimdDirectiveClass;
  case Stmt::OMPParallelMaskedTaskLoopDirectiveClass:
    return Stmt::OMPParallelMasterTaskLoopDirectiveClass;
  case Stmt::OMPParallelMaskedTaskLoopSimdDirectiveClass:
    return Stmt::OMPParallelMasterTaskLoopSimdDirectiveClass;
  default: return Stmt::NoStmtClass;
  }
}

} // namespace

void repair_masked_taskloop(const ASTContext &context, OMPExecutableDirective *directive) {
  const Stmt::StmtClass master = master_form(directive);
  if (master == Stmt::NoStmtClass) return;
  if (const auto *filter = directive->getSingleClause<OMPFilterClause>()) {
    const auto thread = filter->getThreadID()->getIntegerConstantExpr(context);
    if (!thread || !thread->isZero())
      refuse(context, filter->getBeginLoc(),
             "clang ignores `filter` on a combined `masked taskloop`. Write `masked filter(...)` "
             "and `taskloop` as two directives.");
  }
  // Only the constructor sets a node's class, which is all that this base of a directive holds.
  if (OWN_RELEASE->drops_masked_taskloops) new (static_cast<Stmt *>(directive)) Stmt(master);
}
