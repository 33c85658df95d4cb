// Where a thread's copy has more elements than the clause names, the original's others may not be
// mapped. The construct cannot have used those, so in the copy they still hold the operator's
// identity. Such an element is combined with itself, which leaves it as it is.
//
//   original(i) += own(i)   ->   (own(i) /= 0 ? original(i) : own(i)) += own(i)
//
// That has no branch, since builder/array_reductions.c ends the combiner at its first store.
#include "flang/reductions/untouched_elements.h"

#include "base/text.h"
#include "flang/build.h"

#define SKIP_MARK "ferry.skips_untouched"

// A NaN differs.
static MlirValue build_differs(MlirValue value, MlirValue identity) {
  const char *type = fir_type_of(value);
  if (text_starts_with(type, "complex<"))
    return build("fir.cmpc", "i1", OPERANDS(value, identity), "predicate = 13");
  if (*type == 'f' || *type == 'b')
    return build("arith.cmpf", "i1", OPERANDS(value, identity), "predicate = 13");
  if (fir_type_is(type, "logical")) type = "i1";
  return build("arith.cmpi", "i1",
               OPERANDS(build_convert(value, type), build_convert(identity, type)),
               "predicate = 1");
}

void recipe_skip_untouched(MlirOperation recipe) {
  const Operations addresses = fir_find(recipe, "fir.array_coor");
  if (*fir_attribute(recipe, SKIP_MARK) || addresses.count != 2) return;
  fir_set_attribute(recipe, SKIP_MARK, "unit");
  MlirValue original = mlirOperationGetResult(addresses.items[0], 0),
            own = mlirOperationGetResult(addresses.items[1], 0);
  MlirOperation assignment = *fir_find(recipe, "hlfir.assign").items;
  build_before(mlirOperationGetNextInBlock(addresses.items[1]));
  MlirOperation identity =
      build_clone_with_operands(fir_definition(mlirOperationGetOperand(assignment, 0)));
  MlirValue differs = build_differs(build_load(own), mlirOperationGetResult(identity, 0));
  MlirValue chosen = build_select(differs, own, own);
  mlirValueReplaceAllUsesOfWith(original, chosen);
  mlirOperationSetOperand(fir_definition(chosen), 1, original);
}
