// Computes the `linear` variables of a `simd` loop. flang's translation finds a variable's uses by
// the names of blocks, and so it also replaces those in any loop construct round this one. In
// `do simd` it lets every thread store its own last value, even before another reads the first.
//
//   omp.simd linear(%x = %step) { omp.loop_nest { ... %x ... } }
// becomes
//   %start = fir.load %x
//   omp.simd { omp.loop_nest { %own = %start + iteration * %step; ... %own ...; %x = %own } }
#include "flang/build.h"
#include "flang/clauses/nests.h"

enum { SIMD_LINEAR = 2, SIMD_STEPS };

// From 0, through all the collapsed loops.
static MlirValue build_iteration(MlirOperation nest) {
  const NestedLoops loops = nest_loops(nest);
  MlirValue iteration = build_constant(0, "i64");
  FOR_EACH (loop, &loops) {
    MlirValue count = build_binary("arith.addi", nest_build_steps(loop, loop->first, loop->last),
                                   build_constant(1, "i64"));
    iteration = build_binary("arith.addi", build_binary("arith.muli", iteration, count),
                             nest_build_steps(loop, loop->first, loop->counter));
  }
  return iteration;
}

// In `do simd`, each thread must have the value before the one with the last iteration changes it.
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

// `loop` is `simd` itself, or the `do` of `do simd`.
static void compute(MlirOperation loop, MlirOperation simd, MlirValue variable, MlirValue step) {
  const char *type = fir_type_inside(fir_type_of(variable));
  MlirOperation nest = mlirBlockGetFirstOperation(fir_body(simd));
  const NestedLoops loops = nest_loops(nest);
  MlirValue start = build_start(loop, variable);
  build_before(loop);
  MlirValue own = build_variable(type);
  fir_replace_inside(variable, own, nest);

  build_before(mlirBlockGetFirstOperation(fir_body(nest)));
  MlirValue advance = build_binary("arith.muli", build_convert(build_iteration(nest), type),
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

static bool is_counter(MlirValue variable, MlirOperation nest) {
  const NestedLoops loops = nest_loops(nest);
  EACH_USE (use, variable) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (fir_is(user, "hlfir.assign") &&
        mlirValueEqual(mlirOperationGetOperand(user, 0), loops.items->counter))
      return true;
  }
  return false;
}

// flang makes the counter linear in every `do simd`, and most have no other such variable.
static bool is_do_with_linear_clause(MlirOperation simd) {
  MlirOperation loop = mlirOperationGetParentOperation(simd);
  const Operands variables = fir_group(simd, SIMD_LINEAR);
  return fir_is(loop, "omp.wsloop") &&
         !fir_is(mlirOperationGetParentOperation(loop), "omp.distribute") &&
         (variables.count > 1 ||
          !is_counter(*variables.items, mlirBlockGetFirstOperation(fir_body(simd))));
}

void repair_simd_linear(MlirOperation module) {
  const Operations loops = fir_find(module, "omp.simd");
  FOR_EACH (simd, &loops) {
    const Operands variables = fir_group(*simd, SIMD_LINEAR), steps = fir_group(*simd, SIMD_STEPS);
    if (!variables.count || !are_integers(&variables)) continue;
    bool is_composite = *fir_attribute(*simd, "omp.composite");
    if (is_composite && !is_do_with_linear_clause(*simd)) continue;
    MlirOperation loop = is_composite ? mlirOperationGetParentOperation(*simd) : *simd;
    for (size_t i = 0; i < variables.count; i++)
      compute(loop, *simd, variables.items[i], steps.items[i]);
    fir_set_group(*simd, SIMD_LINEAR, NO_OPERANDS);
    fir_set_group(*simd, SIMD_STEPS, NO_OPERANDS);
    fir_set_attribute(*simd, "linear_var_types", "[]");
  }
}
