#include "flang/concurrent/loops.h"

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
  mlirOperationRemoveAttributeByName(loop, mlirStringRefCreateFromCString("local_syms"));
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
