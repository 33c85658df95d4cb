// Maps the scalars of a DO CONCURRENT loop that cannot go by value. flang passes each in the place
// of a pointer, so a REDUCE variable's result is lost, and a wider variable is cut short.
//
//   omp.map.info var_ptr(%total) map_clauses(implicit) capture(ByCopy)
// becomes
//   omp.map.info var_ptr(%total) map_clauses(implicit, tofrom) capture(ByRef)
#include "flang/concurrent/loops.h"

#include <string.h>

static bool is_reduced(MlirOperation declaration) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(declaration); i++) {
    EACH_USE (use, mlirOperationGetResult(declaration, i))
      if (fir_is(mlirOpOperandGetOwner(use), "omp.teams")) return true;
  }
  return false;
}

static bool fits_in_pointer(const char *type) {
  static const char *const narrow[] = {"i8", "i16", "i32", "i64", "index", "f32", "f64"};
  for (size_t i = 0; i < COUNT_OF(narrow); i++)
    if (strcmp(type, narrow[i]) == 0) return true;
  return fir_type_is(type, "logical");
}

// See serial_concurrent.c.
static void refuse_within_kernel(MlirOperation loop) {
  if (mlirOperationIsNull(fir_enclosing(loop, "omp.target")) &&
      !is_for_devices(fir_enclosing(loop, "func.func")))
    return;
  fir_refuse(loop, error_advise(error_new(ERROR_INVALID, "flang would make a kernel of this DO "
                                                         "CONCURRENT, which a kernel runs"),
                                "write it as a DO loop"));
}

void repair_concurrent_scalars(MlirOperation module) {
  const Operations loops = concurrent_loops(module);
  FOR_EACH (loop, &loops) {
    refuse_within_kernel(*loop);
    const Captures captures = concurrent_captures(*loop);
    FOR_EACH (captured, &captures) {
      if (!fir_attribute_has(captured->item, "map_capture_type", "ByCopy")) continue;
      if (is_reduced(captured->declaration))
        concurrent_map(captured->item, "to|from");
      else if (!fits_in_pointer(fir_attribute(captured->item, "var_type")))
        concurrent_map(captured->item, "to");
    }
  }
}
