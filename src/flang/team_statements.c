// Lets `teams` hold plain statements beside its only loop construct. flang's lowering sees the
// statements, and leaves the loop's bounds to the kernel. Its translation overlooks them, takes the
// loop for the whole kernel, and crashes for want of those bounds on the host. A second construct
// beside the loop makes the two agree, and a flush is the cheapest that nothing removes.
//
//   omp.teams { hlfir.assign ...  omp.distribute { ... } }
// becomes
//   omp.teams { hlfir.assign ...  omp.flush  omp.distribute { ... } }
#include "flang/build.h"
#include "flang/clauses/nests.h"

#include <string.h>

static bool is_construct(MlirOperation operation) {
  MlirStringRef name = mlirIdentifierStr(mlirOperationGetName(operation));
  return !strncmp(name.data, "omp.", strlen("omp.")) && !fir_is(operation, "omp.terminator");
}

// The only construct directly in `teams`; null if there are more or none.
static MlirOperation only_construct(MlirOperation teams) {
  MlirOperation only = {0};
  const Operations inside = fir_find(teams, NULL);
  FOR_EACH (each, &inside) {
    if (!is_construct(*each) || !mlirOperationEqual(mlirOperationGetParentOperation(*each), teams))
      continue;
    if (!mlirOperationIsNull(only)) return (MlirOperation){0};
    only = *each;
  }
  return only;
}

// A parallel region is composite if it is a part of `distribute parallel do`.
static bool is_loop_of_teams(MlirOperation construct) {
  return fir_is(construct, "omp.distribute") ||
         (fir_is(construct, "omp.parallel") && *fir_attribute(construct, "omp.composite"));
}

void repair_team_statements(MlirOperation module) {
  const Operations leagues = fir_find(module, "omp.teams");
  FOR_EACH (teams, &leagues) {
    MlirOperation target = fir_enclosing(*teams, "omp.target"), only = only_construct(*teams);
    if (mlirOperationIsNull(target) || !is_loop_of_teams(only)) continue;
    if (nest_has_bounds_from_host(fir_find(only, "omp.loop_nest").items[0])) continue;
    build_before(only);
    build("omp.flush", NULL, NO_OPERANDS, "");
  }
}
