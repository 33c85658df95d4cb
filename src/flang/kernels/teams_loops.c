// Gives the iterations of a `teams loop` to all of a GPU's threads. If the loop calls a procedure,
// flang gives them to the teams alone, of which one thread each then works. Such a loop may not ask
// where it runs.
//
//   omp.teams { omp.distribute { omp.loop_nest { fir.call ... } } }
// becomes
//   omp.teams { omp.parallel { omp.distribute { omp.wsloop { omp.loop_nest { fir.call ... } } } } }
#include "flang/build.h"
#include "wire/lowering.h"

// What a loop is turned into keeps its location.
static VECTOR(MlirLocation) loops;

void repair_note_loops(MlirOperation module) {
  const Operations found = fir_find(module, "omp.loop");
  FOR_EACH (loop, &found) fir_require(VECTOR_PUSH(&loops, mlirOperationGetLocation(*loop)));
}

static bool was_loop(MlirOperation distribute) {
  FOR_EACH (loop, &loops) {
    if (mlirLocationEqual(*loop, mlirOperationGetLocation(distribute))) return true;
  }
  return false;
}

// Puts a new part of a combined construct in the place of `inner`, and `inner` inside it.
static MlirBlock wrap(MlirOperation inner, const char *name, const char *groups) {
  MlirOperationState state =
      mlirOperationStateGet(mlirStringRefCreateFromCString(name), mlirOperationGetLocation(inner));
  MlirRegion region = mlirRegionCreate();
  MlirBlock body = mlirBlockCreate(0, NULL, NULL);
  mlirRegionAppendOwnedBlock(region, body);
  mlirOperationStateAddOwnedRegions(&state, 1, &region);
  MlirOperation outer = mlirOperationCreate(&state);
  fir_set_attribute(outer, "operandSegmentSizes", string_format("array<i32: %s>", groups));
  fir_set_attribute(outer, "omp.composite", "unit");
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(inner), inner, outer);
  mlirOperationRemoveFromParent(inner);
  mlirBlockAppendOwnedOperation(body, inner);
  return body;
}

static void share_among_threads(MlirOperation distribute) {
  MlirOperationState end = mlirOperationStateGet(mlirStringRefCreateFromCString("omp.terminator"),
                                                 mlirOperationGetLocation(distribute));
  wrap(mlirBlockGetFirstOperation(fir_body(distribute)), "omp.wsloop", "0, 0, 0, 0, 0, 0, 0");
  fir_set_attribute(distribute, "omp.composite", "unit");
  mlirBlockAppendOwnedOperation(wrap(distribute, "omp.parallel", "0, 0, 0, 0, 0, 0"),
                                mlirOperationCreate(&end));
}

// A variable that flang has made for the loop's body lies in the teams construct, and must now be
// each thread's own.
static void take_in_variables(MlirOperation distribute) {
  MlirOperation teams = fir_enclosing(distribute, "omp.teams");
  const Operations variables = fir_find(teams, "fir.alloca");
  FOR_EACH (variable, &variables) {
    bool is_inner =
        !fir_is_inside(*variable, distribute) && !mlirOperationGetNumOperands(*variable);
    EACH_USE (use, mlirOperationGetResult(*variable, 0))
      is_inner &= fir_is_inside(mlirOpOperandGetOwner(use), distribute);
    if (is_inner) mlirOperationMoveBefore(*variable, distribute);
  }
}

// To a procedure that the loop calls, the thread is still its team's only one, so a loop that the
// procedure shares out is all that thread's. One level deeper, that holds.
static void call_as_lone_thread(MlirOperation call) {
  build_before(call);
  MlirValue context = build_call(GET_CONTEXT, "i32", NO_OPERANDS);
  MlirValue deeper =
      build_binary("arith.addi", context, build_constant(1 << CONTEXT_LEVEL_SHIFT, "i32"));
  build_call(SET_CONTEXT, NULL, OPERANDS(deeper));
  build_before(mlirOperationGetNextInBlock(call));
  build_call(SET_CONTEXT, NULL, OPERANDS(context));
}

// An orphaned loop is left to the teams, since its procedure's variables are each team's own.
void repair_teams_loops(MlirOperation module) {
  if (!fir_attribute_has(module, "omp.is_gpu", "true")) return;
  const Operations constructs = fir_find(module, "omp.distribute");
  FOR_EACH (distribute, &constructs) {
    if (!was_loop(*distribute) || mlirOperationIsNull(fir_enclosing(*distribute, "omp.teams")) ||
        *fir_attribute(*distribute, "omp.composite") ||
        fir_find(*distribute, "omp.parallel").count || fir_find(*distribute, "omp.wsloop").count)
      continue;
    share_among_threads(*distribute);
    take_in_variables(*distribute);
    const Operations calls = fir_find(*distribute, "fir.call");
    FOR_EACH (call, &calls) {
      if (!fir_attribute_has(*call, "callee", "@_FortranA")) call_as_lone_thread(*call);
    }
  }
}
