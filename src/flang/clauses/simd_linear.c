// Computes the `linear` variables of a `simd` loop. flang's translation finds a variable's uses by
// the names of blocks, and so it also replaces those in any loop construct round this one.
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

static void compute(MlirOperation simd, MlirValue variable, MlirValue step) {
  const char *type = fir_type_inside(fir_type_of(variable));
  MlirOperation nest = mlirBlockGetFirstOperation(fir_body(simd));
  build_before(simd);
  MlirValue start = build_load(variable), own = build_variable(type);
  fir_replace_inside(variable, own, nest);

  build_before(mlirBlockGetFirstOperation(fir_body(nest)));
  MlirValue advance = build_binary("arith.muli", build_convert(build_iteration(nest), type),
                                   build_convert(step, type));
  build_store(build_binary("arith.addi", start, advance), own);
  const Operations ends = nest_ends(nest);
  FOR_EACH (end, &ends) {
    build_before(*end);
    build_store(build_load(own), variable);
  }
}

static bool are_integers(const Operands *variables) {
  FOR_EACH (variable, variables)
    if (*fir_type_inside(fir_type_of(*variable)) != 'i') return false;
  return true;
}

void repair_simd_linear(MlirOperation module) {
  const Operations loops = fir_find(module, "omp.simd");
  FOR_EACH (simd, &loops) {
    const Operands variables = fir_group(*simd, SIMD_LINEAR), steps = fir_group(*simd, SIMD_STEPS);
    if (!variables.count || *fir_attribute(*simd, "omp.composite") || !are_integers(&variables))
      continue;
    for (size_t i = 0; i < variables.count; i++) compute(*simd, variables.items[i], steps.items[i]);
    fir_set_group(*simd, SIMD_LINEAR, NO_OPERANDS);
    fir_set_group(*simd, SIMD_STEPS, NO_OPERANDS);
    fir_set_attribute(*simd, "linear_var_types", "[]");
  }
}
