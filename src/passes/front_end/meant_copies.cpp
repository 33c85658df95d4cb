#include "passes/front_end/meant_copies.h"

using namespace clang;

namespace {

bool asks_for_copies_of_scalars(const OMPClause *clause) {
  if (const auto *sharing = dyn_cast<OMPDefaultClause>(clause))
    return sharing->getDefaultKind() == llvm::omp::OMP_DEFAULT_firstprivate ||
           sharing->getDefaultKind() == llvm::omp::OMP_DEFAULT_private;
  const auto *mapping = dyn_cast<OMPDefaultmapClause>(clause);
  return mapping && mapping->getDefaultmapModifier() == OMPC_DEFAULTMAP_MODIFIER_firstprivate &&
         mapping->getDefaultmapKind() != OMPC_DEFAULTMAP_aggregate &&
         mapping->getDefaultmapKind() != OMPC_DEFAULTMAP_pointer;
}

} // namespace

// A clause is implicit if it has no place in the source.
void mark_meant_copies(OMPExecutableDirective *directive) {
  if (llvm::none_of(directive->clauses(), asks_for_copies_of_scalars)) return;
  for (OMPClause *clause : directive->clauses())
    if (isa<OMPFirstprivateClause>(clause) && clause->isImplicit())
      clause->setLocStart(directive->getBeginLoc());
}
