#include "flang/clauses/nests.h"

#include "flang/build.h"

#include <string.h>

static _Noreturn void refuse_bound(MlirOperation target) {
  fir_refuse(target, error_advise(error_new(ERROR_INVALID, "flang cannot use the bounds of this "
                                                           "loop for its clauses"),
                                  "assign the bounds to variables before the construct"));
}

// The region declares each variable of the bounds again, since a device computes them there.
static MlirOperation own_declaration(MlirOperation outer, MlirOperation target) {
  const Operations declarations = fir_find(target, "hlfir.declare");
  FOR_EACH (each, &declarations) {
    if (strcmp(fir_attribute(*each, "uniq_name"), fir_attribute(outer, "uniq_name")) == 0 &&
        mlirOperationEqual(mlirOperationGetParentOperation(*each), target))
      return *each;
  }
  refuse_bound(target);
}

static MlirValue build_in_region(MlirValue value, MlirOperation target) {
  MlirOperation origin = fir_definition(value), own;
  if (mlirOperationIsNull(origin) || mlirOperationGetNumRegions(origin) ||
      fir_is(origin, "fir.alloca"))
    refuse_bound(target);
  if (fir_is(origin, "hlfir.declare")) {
    own = own_declaration(origin, target);
  } else {
    Operands operands = {0};
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(origin); i++)
      fir_require(
          VECTOR_PUSH(&operands, build_in_region(mlirOperationGetOperand(origin, i), target)));
    own = build_clone(origin, operands);
  }
  return mlirOperationGetResult(own, mlirOpResultGetResultNumber(value));
}

static MlirValue usable_bound(MlirOperation nest, intptr_t operand) {
  MlirValue bound = mlirOperationGetOperand(nest, operand);
  if (!nest_has_bounds_from_host(nest)) return bound;
  MlirOperation target = fir_enclosing(nest, "omp.target");
  size_t place =
      (size_t)mlirBlockArgumentGetArgNumber(bound) - fir_group(target, TARGET_HAS_ADDRESSES).count;
  build_before(fir_holder_in(fir_body(target), nest));
  return build_in_region(fir_group(target, TARGET_HOST_VALUES).items[place], target);
}

NestedLoops nest_loops(MlirOperation nest) {
  NestedLoops loops = {0};
  intptr_t depth = mlirBlockGetNumArguments(fir_body(nest));
  for (intptr_t i = 0; i < depth; i++) {
    NestedLoop loop = {mlirBlockGetArgument(fir_body(nest), i), usable_bound(nest, i),
                       usable_bound(nest, depth + i), usable_bound(nest, 2 * depth + i)};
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
