#include "passes/front_end/iterators.h"

#include "passes/front_end/refusal.h"

#include <clang/Basic/Version.h>

using namespace clang;

namespace {

bool iterates_over_data(const OMPClause *clause) {
#if CLANG_VERSION_MAJOR >= 22 // earlier ones refuse these two themselves
  if (const auto *to = dyn_cast<OMPToClause>(clause))
    return llvm::is_contained(to->getMotionModifiers(), OMPC_MOTION_MODIFIER_iterator);
  if (const auto *from = dyn_cast<OMPFromClause>(clause))
    return llvm::is_contained(from->getMotionModifiers(), OMPC_MOTION_MODIFIER_iterator);
#endif
  const auto *map = dyn_cast<OMPMapClause>(clause);
  return map && llvm::is_contained(map->getMapTypeModifiers(), OMPC_MAP_MODIFIER_iterator);
}

} // namespace

void refuse_data_iterators(const ASTContext &context, const OMPExecutableDirective *directive) {
  for (const OMPClause *clause : directive->clauses())
    if (iterates_over_data(clause))
      refuse(context, clause->getBeginLoc(),
             "clang ignores `iterator` in this clause, and would move one element. Write an array "
             "section, or put a `target enter data`, `exit data` or `update` in a loop.");
}
