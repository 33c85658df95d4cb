// Leaves the counter of a `loop` construct with the value that a plain DO loop would. OpenMP makes
// it lastprivate unless a clause names it, and flang makes it private.
//
//   omp.loop private(%i -> %own) { omp.loop_nest (%k) { ... } }
// becomes
//   omp.loop private(%i -> %own) { omp.loop_nest (%k) { ...; *(is last ? %i : %own) = %k + step } }
#include "flang/build.h"
#include "flang/clauses/nests.h"
#include "flang/sharing.h"

#include <string.h>

enum { LOOP_PRIVATES };

// The declaration of the copy to which the body first assigns the counter; null if there is none.
static MlirOperation copy_of(MlirValue counter) {
  EACH_USE (use, counter) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (fir_is(user, "hlfir.assign")) return fir_definition(mlirOperationGetOperand(user, 1));
    if (!fir_is(user, "fir.convert")) continue;
    MlirOperation copy = copy_of(mlirOperationGetResult(user, 0));
    if (!mlirOperationIsNull(copy)) return copy;
  }
  return (MlirOperation){0};
}

// Most counters are only ever named by other constructs' clauses.
static bool may_be_read(MlirValue original) {
  EACH_USE (use, original) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (!fir_is(user, "omp.loop") && !fir_is(user, "omp.wsloop")) return true;
  }
  return mlirOperationIsNull(fir_enclosing(fir_definition(original), "omp.target"));
}

// Null if the variable needs no final value.
static MlirValue original_of(MlirOperation construct, MlirOperation copy) {
  if (!fir_is(copy, "hlfir.declare")) return (MlirValue){0};
  MlirValue own = mlirOperationGetOperand(copy, 0);
  const char *name = strrchr(fir_attribute(copy, "uniq_name"), 'E');
  if (!name || !mlirValueIsABlockArgument(own) ||
      !mlirBlockEqual(mlirBlockArgumentGetOwner(own), fir_body(construct)) ||
      sharing_has_private_clause(fir_place(construct).line, name + 1))
    return (MlirValue){0};
  MlirValue original =
      fir_group(construct, LOOP_PRIVATES).items[mlirBlockArgumentGetArgNumber(own)];
  return may_be_read(original) ? original : (MlirValue){0};
}

static void keep_final_values(MlirOperation construct, MlirOperation nest) {
  const Operations ends = nest_ends(nest);
  for (intptr_t depth = 0; depth < mlirBlockGetNumArguments(fir_body(nest)); depth++) {
    MlirOperation copy = copy_of(mlirBlockGetArgument(fir_body(nest), depth));
    MlirValue original = original_of(construct, copy);
    if (mlirValueIsNull(original)) continue;
    const NestedLoops loops = nest_loops(nest);
    const NestedLoop *loop = &loops.items[depth];
    FOR_EACH (end, &ends) {
      build_before(*end);
      MlirValue next = build_binary("arith.addi", loop->counter, loop->step);
      build_store(
          build_convert(next, fir_type_inside(fir_type_of(original))),
          build_select(nest_build_is_last(&loops), original, mlirOperationGetResult(copy, 0)));
    }
  }
}

// The host has no use for a counter of `target teams loop`, which is firstprivate in the kernel.
void repair_final_counters(MlirOperation module) {
  const Operations constructs = fir_find(module, "omp.loop");
  FOR_EACH (construct, &constructs) {
    MlirOperation nest = mlirBlockGetFirstOperation(fir_body(*construct));
    if (!nest_has_bounds_from_host(nest) || mlirOperationIsNull(fir_enclosing(nest, "omp.teams")))
      keep_final_values(*construct, nest);
  }
}
