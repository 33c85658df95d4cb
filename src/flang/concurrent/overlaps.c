#include "flang/concurrent/overlaps.h"

#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/loops.h"

#include <string.h>

static MlirValue source_of(MlirOperation step) { return mlirOperationGetOperand(step, 0); }

// Whether the way from a variable to `value` has only descriptors and components, as in `a%b%c`.
static bool is_found_before(MlirValue value, MlirOperation loop) {
  MlirOperation step = fir_definition(value);
  if (!fir_is_inside(step, loop)) return !fir_type_is(fir_type_of(value), "boxchar");
  return (fir_is(step, "fir.load") || fir_is(step, "fir.box_addr") ||
          fir_is(step, "hlfir.designate")) &&
         mlirOperationGetNumOperands(step) == 1 && is_found_before(source_of(step), loop);
}

static bool are_alike(Overlap one, const Access *first, const Access *second) {
  return accesses_may_share_part(one.first, first) && accesses_may_share_part(one.second, second);
}

bool overlaps_add(Overlaps *overlaps, Overlap overlap, MlirOperation loop) {
  if (!is_found_before(overlap.first->array, loop) || !is_found_before(overlap.second->array, loop))
    return false;
  FOR_EACH (known, overlaps) {
    if (are_alike(*known, overlap.first, overlap.second) ||
        are_alike(*known, overlap.second, overlap.first))
      return true;
  }
  fir_require(VECTOR_PUSH(overlaps, overlap));
  return true;
}

static MlirValue build_address(MlirValue value) {
  const char *type = fir_type_of(value);
  if (!fir_type_is_descriptor(type)) return value;
  return build("fir.box_addr", string_format("!fir.ref<%s>", fir_type_behind(type)),
               OPERANDS(value), "");
}

// The loop may never go that way. So after what is absent or null, the result is too.
static MlirValue build_again(MlirValue value, MlirOperation loop) {
  MlirOperation step = fir_definition(value);
  if (!fir_is_inside(step, loop))
    return fir_type_is_descriptor(fir_type_of(value))
               ? build_load(item_build_descriptor_copy(value))
               : value;
  MlirValue source = build_again(source_of(step), loop);
  if (fir_is(step, "fir.load")) return build_load(item_build_descriptor_copy(source));
  MlirValue part = mlirOperationGetResult(build_clone(step, OPERANDS(source)), 0);
  return build_select(build_is_present(build_address(source)), part,
                      build("fir.absent", fir_type_of(part), NO_OPERANDS, ""));
}

static MlirValue build_descriptor(const Access *access, MlirOperation loop) {
  MlirValue array = build_again(access->array, loop);
  const char *type = fir_type_of(array);
  if (!fir_type_is_descriptor(type) && !fir_type_is_descriptor(fir_type_inside(type))) {
    const Operands shape = fir_group(access->variable, DECLARED_SHAPE);
    array = build("fir.embox", string_format("!fir.box<%s>", fir_type_behind(type)),
                  shape.count ? OPERANDS(array, shape.items[0]) : OPERANDS(array),
                  string_format("operandSegmentSizes = array<i32: 1, %zu, 0, 0, 0>", shape.count));
  }
  return build_convert(item_build_descriptor_copy(array), POINTER);
}

static const char *name_of(const Access *access) {
  const char *name = variable_name(access->variable);
  FOR_EACH (selector, &access->path) {
    if (selector->component) name = string_format("%s%%%s", name, selector->component);
  }
  return name;
}

static MlirValue build_test(Overlap overlap, MlirOperation loop) {
  const char *names =
      string_format("'%s' and '%s'", name_of(overlap.first), name_of(overlap.second));
  return build_call("__ferry_fortran_may_collide", "i32",
                    OPERANDS(build_descriptor(overlap.first, loop),
                             build_descriptor(overlap.second, loop),
                             build_string(fir_encode_place(loop, names)), build_flag()));
}

void overlaps_guard(const Overlaps *overlaps, MlirOperation loop) {
  if (!overlaps->count) return;
  MlirOperation wrapper = mlirOperationGetParentOperation(loop);
  build_before(wrapper);
  MlirValue any = build_constant(0, "i32");
  FOR_EACH (overlap, overlaps) any = build_binary("arith.ori", any, build_test(*overlap, loop));
  const BuiltChoice choice = build_if(build_convert(any, "i1"));
  mlirOperationMoveBefore(wrapper, choice.end_if_not);
  build_before(choice.end_if_so);
  concurrent_give_to_one_thread(
      *fir_find(build_clone(wrapper, NO_OPERANDS), "fir.do_concurrent.loop").items);
}
