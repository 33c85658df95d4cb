#include "flang/concurrent/loops.h"

#include "base/log.h"
#include "base/text.h"
#include "flang/build.h"

#include <string.h>

static bool is_from_concurrent(MlirOperation target) {
  const Operands items = fir_group(target, TARGET_MAPS);
  FOR_EACH (item, &items) {
    if (text_starts_with(fir_attribute(fir_definition(*item), "name"), "_Q")) return true;
  }
  return false;
}

Operations concurrent_loops(MlirOperation module) {
  const Operations targets = fir_find(module, "omp.target");
  Operations loops = {0};
  FOR_EACH (target, &targets) {
    if (is_from_concurrent(*target)) fir_require(VECTOR_PUSH(&loops, *target));
  }
  return loops;
}

void concurrent_warn(MlirOperation loop, const char *text) {
  if (fir_attribute_has(fir_enclosing(loop, "builtin.module"), "omp.is_target_device", "true"))
    return;
  const FirPlace place = fir_place(loop);
  log_line("warning: %s:%u: %s.", place.file, place.line, text);
}

bool is_for_devices(MlirOperation function) {
  return fir_attribute_has(function, "omp.declare_target", "any") ||
         fir_attribute_has(function, "omp.declare_target", "nohost");
}

// The kernel's arguments are the loop's bounds, and then the items.
Captures concurrent_captures(MlirOperation target) {
  const Operands items = fir_group(target, TARGET_MAPS);
  intptr_t argument = (intptr_t)fir_group(target, TARGET_HOST_VALUES).count;
  Captures captures = {0};
  FOR_EACH (item, &items) {
    EACH_USE (use, mlirBlockGetArgument(fir_body(target), argument++)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (fir_is(user, "hlfir.declare"))
        fir_require(VECTOR_PUSH(&captures, (Captured){fir_definition(*item), user}));
    }
  }
  return captures;
}

void concurrent_map(MlirOperation item, const char *words) {
  item_set_map_type(item, string_format("implicit|%s", words));
  fir_set_attribute(item, "map_capture_type", "#omp<variable_capture_kind(ByRef)>");
}

// The loop's arguments are its indices, and then its locals. A LOCAL may have the outer value too.
void concurrent_copy_locals(MlirOperation loop) {
  const Operands locals = fir_group(loop, LOOP_LOCALS);
  intptr_t first = (intptr_t)fir_group(loop, LOOP_LOWER).count;
  build_before(mlirBlockGetFirstOperation(fir_body(loop)));
  FOR_EACH (local, &locals) {
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(fir_body(loop), first),
                                  build_copy_of(*local));
    mlirBlockEraseArgument(fir_body(loop), (unsigned)first);
  }
  fir_set_group(loop, LOOP_LOCALS, NO_OPERANDS);
  fir_remove_attribute(loop, "local_syms");
}

bool concurrent_has_plain_locals(MlirOperation loop) {
  const Operands locals = fir_group(loop, LOOP_LOCALS);
  FOR_EACH (local, &locals) {
    const char *type = fir_type_of(*local);
    if (strchr(type, '?') || strstr(type, "!fir.box") || strstr(type, "!fir.class<") ||
        strstr(type, "!fir.type<"))
      return false;
  }
  return true;
}

// From `first` up to `end`, or to the end of their block if that is null.
static void move_operations(MlirOperation first, MlirOperation end, MlirOperation place) {
  while (!mlirOperationEqual(first, end)) {
    MlirOperation next = mlirOperationGetNextInBlock(first);
    mlirOperationMoveBefore(first, place);
    first = next;
  }
}

// Builds plain loops before `place`, and moves the body into them from `first` on.
static void build_serial_nest(MlirOperation loop, MlirOperation first, MlirOperation place) {
  const Operands lower = fir_group(loop, LOOP_LOWER), upper = fir_group(loop, LOOP_UPPER),
                 step = fir_group(loop, LOOP_STEP);
  for (size_t d = 0; d < lower.count; d++) {
    build_before(place);
    MlirBlock body = build_loop(lower.items[d], upper.items[d], step.items[d]);
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(fir_body(loop), (intptr_t)d),
                                  mlirBlockGetArgument(body, 0));
    place = mlirBlockGetTerminator(body);
  }
  move_operations(first, (MlirOperation){0}, place);
}

// Without locals, the loop's arguments are its indices and the variables that it reduces.
void concurrent_make_serial(MlirOperation loop) {
  MlirOperation wrapper = mlirOperationGetParentOperation(loop);
  concurrent_copy_locals(loop);
  move_operations(mlirBlockGetFirstOperation(fir_body(wrapper)), loop, wrapper);
  const Operands reduced = fir_group(loop, LOOP_REDUCED);
  intptr_t argument = (intptr_t)fir_group(loop, LOOP_LOWER).count;
  FOR_EACH (variable, &reduced)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(fir_body(loop), argument++), *variable);
  build_serial_nest(loop, mlirBlockGetFirstOperation(fir_body(loop)), wrapper);
  mlirOperationDestroy(wrapper);
}

// The index is converted, and then stored in its variable.
static MlirValue variable_of(MlirValue index) {
  MlirOperation user = mlirOpOperandGetOwner(mlirValueGetFirstUse(index));
  return fir_is(user, "fir.store") ? mlirOperationGetOperand(user, 1)
                                   : variable_of(mlirOperationGetResult(user, 0));
}

// flang finds each index's variable by the store at the top of the body, so that has to stay.
void concurrent_give_to_one_thread(MlirOperation loop) {
  const Operands lower = fir_group(loop, LOOP_LOWER);
  Operands variables = {0};
  for (size_t d = 0; d < lower.count; d++)
    fir_require(
        VECTOR_PUSH(&variables, variable_of(mlirBlockGetArgument(fir_body(loop), (intptr_t)d))));
  MlirOperation first = mlirBlockGetFirstOperation(fir_body(loop));
  build_serial_nest(loop, first, first);
  build_before(mlirBlockGetFirstOperation(fir_body(loop)));
  for (size_t d = 0; d < lower.count; d++) {
    MlirValue index = mlirBlockGetArgument(fir_body(loop), (intptr_t)d);
    build_store(build_convert(index, fir_type_inside(fir_type_of(variables.items[d]))),
                variables.items[d]);
  }
  // flang lets a kernel use no value that is also one of its loop's bounds.
  build_before(mlirOperationGetParentOperation(loop));
  for (unsigned group = LOOP_LOWER; group <= LOOP_STEP; group++) {
    Operands ones = {0};
    while (ones.count < lower.count) fir_require(VECTOR_PUSH(&ones, build_constant(1, "index")));
    fir_set_group(loop, group, ones);
  }
}
