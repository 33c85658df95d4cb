// Keeps a DO CONCURRENT loop serial where a kernel runs it: in a target region, or in a procedure
// that a kernel may call. -fdo-concurrent-to-openmp=device would make it a kernel within a kernel,
// whose statements flang then drops.
//
//   omp.target { fir.do_concurrent { fir.do_concurrent.loop (%i, %j) { ... } } }
// becomes
//   omp.target { fir.do_loop %i { fir.do_loop %j { ... } } }
//
// A loop with a LOCAL that needs more than storage is left, and concurrent_scalars.c refuses it.
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_section.h"

// The target regions, the loops and the procedures whose statements a device may run.
static Operations device_code(MlirOperation module, const Operations *functions) {
  Operations reached = fir_find(module, "omp.target");
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) fir_require(VECTOR_PUSH(&reached, *loop));
  FOR_EACH (function, functions) {
    if (is_for_devices(*function)) fir_require(VECTOR_PUSH(&reached, *function));
  }
  callees_add(&reached, functions);
  return reached;
}

static bool is_in(const Operations *code, MlirOperation operation) {
  return operations_contain(code, fir_enclosing(operation, "omp.target")) ||
         operations_contain(code, fir_enclosing(operation, "func.func"));
}

// The procedures that this file's host code calls, directly or not.
static Operations called_by_host(MlirOperation module, const Operations *functions,
                                 const Operations *on_device) {
  Operations reached = {0};
  const Operations calls = fir_find(module, "fir.call");
  FOR_EACH (call, &calls) {
    if (is_in(on_device, *call) || !mlirOperationIsNull(fir_enclosing(*call, "fir.do_concurrent")))
      continue;
    MlirOperation callee = callee_of(*call, functions);
    if (operations_contain(on_device, callee) && !operations_contain(&reached, callee))
      fir_require(VECTOR_PUSH(&reached, callee));
  }
  callees_add(&reached, functions);
  return reached;
}

void repair_serial_concurrent(MlirOperation module) {
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  if (!loops.count) return;
  const Operations functions = fir_find(module, "func.func");
  const Operations on_device = device_code(module, &functions);
  const Operations on_host = called_by_host(module, &functions, &on_device);
  FOR_EACH (loop, &loops) {
    if (!is_in(&on_device, *loop) || !concurrent_has_plain_locals(*loop)) continue;
    if (getenv(FORTRAN_CONCURRENT_VARIABLE) && is_in(&on_host, *loop))
      concurrent_warn(*loop, "this DO CONCURRENT is a plain loop, because a kernel may call its "
                             "procedure. So the host's calls run it on the host, with the host's "
                             "data. For a kernel, give the host a procedure of its own");
    concurrent_make_serial(*loop);
  }
}
