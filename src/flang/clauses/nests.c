#include "flang/clauses/nests.h"

#include "flang/build.h"

NestedLoops nest_loops(MlirOperation nest) {
  NestedLoops loops = {0};
  intptr_t depth = mlirBlockGetNumArguments(fir_body(nest));
  for (intptr_t i = 0; i < depth; i++) {
    NestedLoop loop = {mlirBlockGetArgument(fir_body(nest), i), mlirOperationGetOperand(nest, i),
                       mlirOperationGetOperand(nest, depth + i),
                       mlirOperationGetOperand(nest, 2 * depth + i)};
    fir_require(VECTOR_PUSH(&loops, loop));
  }
  return loops;
}

Operations nest_ends(MlirOperation nest) {
  const Operations yields = fir_find(nest, "omp.yield");
  Operations ends = {0};
  FOR_EACH (yield, &yields) {
    if (mlirOperationEqual(mlirOperationGetParentOperation(*yield), nest))
      fir_require(VECTOR_PUSH(&ends, *yield));
  }
  return ends;
}

MlirValue nest_build_steps(const NestedLoop *loop, MlirValue from, MlirValue to) {
  MlirValue distance =
      build_binary("arith.subi", build_convert(to, "i64"), build_convert(from, "i64"));
  return build_binary("arith.divsi", distance, build_convert(loop->step, "i64"));
}

MlirValue nest_build_is_last(const NestedLoops *loops) {
  MlirValue none = build_constant(0, "i64"), left = none;
  FOR_EACH (loop, loops)
    left = build_binary("arith.ori", left, nest_build_steps(loop, loop->counter, loop->last));
  return build("arith.cmpi", "i1", OPERANDS(left, none), "predicate = 0 : i64");
}

// They then arrive as arguments of the target construct's block.
bool nest_has_bounds_from_host(MlirOperation nest) {
  MlirValue first = mlirOperationGetOperand(nest, 0);
  return mlirValueIsABlockArgument(first) &&
         fir_is(mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(first)), "omp.target");
}
