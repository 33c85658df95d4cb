// Computes the `linear` variables of a `simd` or `do` loop. flang's translation finds a variable's
// uses by the names of blocks, and so it also replaces those in other loop constructs. In `do simd`
// it lets every thread store its own last value, even before another reads the first.
//
//   omp.simd linear(%x = %step) { omp.loop_nest { ... %x ... } }
// becomes
//   %start = fir.load %x
//   omp.simd { omp.loop_nest { %own = %start + iteration * %step; ... %own ...; %x = %own } }
#include "flang/build.h"
#include "flang/clauses/nests.h"

// The same groups in omp.simd and omp.wsloop.
enum { LINEAR = 2, STEPS };

// From 0, through all the collapsed loops.
static MlirValue build_iteration(const NestedLoops *loops) {
  MlirValue iteration = build_constant(0, "i64");
  FOR_EACH (loop, loops) {
    MlirValue count = build_binary("arith.addi", nest_build_steps(loop, loop->first, loop->last),
                                   build_constant(1, "i64"));
    iteration = build_binary("arith.addi", build_binary("arith.muli", iteration, count),
                             nest_build_steps(loop, loop->first, loop->counter));
  }
  return iteration;
}

// In `do`, each thread must have the value before the one with the last iteration changes it.
static MlirValue build_start(MlirOperation loop, MlirValue variable) {
  MlirOperation outer = mlirOperationGetParentOperation(loop);
  bool is_shared = fir_is(loop, "omp.wsloop");
  bool is_combined =
      is_shared && fir_is(outer, "omp.parallel") &&
      mlirLocationEqual(mlirOperationGetLocation(outer), mlirOperationGetLocation(loop)) &&
      !fir_is_inside(fir_definition(variable), outer);
  build_before(is_combined ? outer : loop);
  MlirValue start = build_load(variable);
  if (is_shared && !is_combined) build("omp.barrier", NULL, NO_OPERANDS, "");
  return start;
}

// Of `do simd`, `loop` is the `do`.
static void compute(MlirOperation loop, MlirValue variable, MlirValue step) {
  const char *type = fir_type_inside(fir_type_of(variable));
  MlirOperation nest = *fir_find(loop, "omp.loop_nest").items;
  const NestedLoops loops = nest_loops(nest);
  MlirValue start = build_start(loop, variable);
  build_before(loop);
  MlirValue own = build_variable(type);
  fir_replace_inside(variable, own, nest);

  build_before(mlirBlockGetFirstOperation(fir_body(nest)));
  MlirValue advance = build_binary("arith.muli", build_convert(build_iteration(&loops), type),
                                   build_convert(step, type));
  build_store(build_binary("arith.addi", start, advance), own);
  const Operations ends = nest_ends(nest);
  FOR_EACH (end, &ends) {
    build_before(*end);
    build_store(build_load(own), fir_is(loop, "omp.wsloop")
                                     ? build_select(nest_build_is_last(&loops), variable, own)
                                     : variable);
  }
}

static bool are_integers(const Operands *variables) {
  FOR_EACH (variable, variables)
    if (*fir_type_inside(fir_type_of(*variable)) != 'i') return false;
  return true;
}

static void repair(MlirOperation construct) {
  const Operands variables = fir_group(construct, LINEAR), steps = fir_group(construct, STEPS);
  if (!variables.count || !are_integers(&variables)) return;
  MlirOperation outer = mlirOperationGetParentOperation(construct);
  MlirOperation loop = fir_is(outer, "omp.wsloop") ? outer : construct;
  // On `distribute` only the counter can be linear.
  outer = mlirOperationGetParentOperation(loop);
  if (fir_is(outer, "omp.distribute") || fir_is(outer, TASKLOOP_HOLDER)) return;
  for (size_t i = 0; i < variables.count; i++) compute(loop, variables.items[i], steps.items[i]);
  fir_set_group(construct, LINEAR, NO_OPERANDS);
  fir_set_group(construct, STEPS, NO_OPERANDS);
  fir_set_attribute(construct, "linear_var_types", "[]");
  fir_remove_attribute(construct, "linear_modifiers");
}

void repair_linear_variables(MlirOperation module) {
  const Operations simds = fir_find(module, "omp.simd"), shared = fir_find(module, "omp.wsloop");
  FOR_EACH (loop, &simds) repair(*loop);
  FOR_EACH (loop, &shared) repair(*loop);
}
