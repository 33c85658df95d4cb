// Keeps a DO CONCURRENT loop serial where a kernel runs it: in a target region, or in a procedure
// that a kernel may call. -fdo-concurrent-to-openmp=device would make it a kernel within a kernel,
// whose statements flang then drops.
//
//   omp.target { fir.do_concurrent { fir.do_concurrent.loop (%i, %j) { ... } } }
// becomes
//   omp.target { fir.do_loop %i { fir.do_loop %j { ... } } }
//
// A loop with a LOCAL that needs more than storage is left, and concurrent_scalars.c refuses it.
#include "flang/concurrent/loops.h"

#include <string.h>

static bool contains(const Operations *operations, MlirOperation operation) {
  FOR_EACH (each, operations) {
    if (mlirOperationEqual(*each, operation)) return true;
  }
  return false;
}

static void add_callees(MlirOperation caller, const Operations *functions, Operations *reached) {
  const Operations calls = fir_find(caller, "fir.call");
  FOR_EACH (call, &calls) {
    const char *callee = fir_attribute(*call, "callee");
    MlirOperation function = fir_named(functions, *callee ? callee + strlen("@") : "");
    if (!mlirOperationIsNull(function) && !contains(reached, function))
      fir_require(VECTOR_PUSH(reached, function));
  }
}

// The target regions and the procedures whose statements a device may run.
static Operations device_code(MlirOperation module, const Operations *loops) {
  const Operations functions = fir_find(module, "func.func");
  Operations reached = fir_find(module, "omp.target");
  FOR_EACH (function, &functions) {
    if (is_for_devices(*function)) fir_require(VECTOR_PUSH(&reached, *function));
  }
  FOR_EACH (loop, loops) add_callees(*loop, &functions, &reached);
  for (size_t i = 0; i < reached.count; i++) add_callees(reached.items[i], &functions, &reached);
  return reached;
}

void repair_serial_concurrent(MlirOperation module) {
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  if (!loops.count) return;
  const Operations on_device = device_code(module, &loops);
  FOR_EACH (loop, &loops) {
    bool is_on_device = contains(&on_device, fir_enclosing(*loop, "omp.target")) ||
                        contains(&on_device, fir_enclosing(*loop, "func.func"));
    if (is_on_device && concurrent_has_plain_locals(*loop)) concurrent_make_serial(*loop);
  }
}
