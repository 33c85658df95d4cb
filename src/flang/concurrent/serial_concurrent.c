// Keeps a DO CONCURRENT loop serial where a kernel runs it: in a target region, or in a procedure
// that a kernel may call. -fdo-concurrent-to-openmp=device would make it a kernel within a kernel,
// whose statements flang then drops.
//
//   omp.target { fir.do_concurrent { fir.do_concurrent.loop (%i, %j) { ... } } }
// becomes
//   omp.target { fir.do_loop %i { fir.do_loop %j { ... } } }
//
// The host's calls of such a procedure go to a copy, whose loops do become kernels. Otherwise they
// would miss the data that `target data` keeps on the device.
//
// A loop with a LOCAL that needs more than storage is left, and concurrent_scalars.c refuses it.
#include "flang/build.h"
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

static bool reaches_loop(MlirOperation function, const Operations *functions) {
  Operations reached = {0};
  fir_require(VECTOR_PUSH(&reached, function));
  callees_add(&reached, functions);
  FOR_EACH (each, &reached) {
    if (fir_find(*each, "fir.do_concurrent").count) return true;
  }
  return false;
}

// It becomes part of the kernels' names, in which the host and a device would spell a dot apart.
static const char *host_name(MlirOperation function) {
  return string_format("%s" FORTRAN_HOST_COPY_SUFFIX, fir_attribute(function, "sym_name"));
}

static MlirOperation add_host_copy(MlirOperation function) {
  build_before(function);
  MlirOperation copy = build_clone(function, NO_OPERANDS);
  fir_set_string(copy, "sym_name", host_name(function));
  // A device has no call of it, and would drop a private one with its kernels.
  fir_remove_attribute(copy, "sym_visibility");
  fir_set_attribute(copy, "llvm.linkage", "#llvm.linkage<internal>");
  fir_remove_attribute(copy, "omp.declare_target");
  fir_remove_attribute(copy, "fir.bindc_name");
  return copy;
}

static void copy_for_host(MlirOperation module, const Operations *functions,
                          const Operations *on_device) {
  Operations calls = fir_find(module, "fir.call"), copied = {0};
  for (size_t i = 0; i < calls.count; i++) {
    MlirOperation call = calls.items[i], callee = callee_of(call, functions);
    if (!operations_contain(on_device, callee) || is_in(on_device, call) ||
        !mlirOperationIsNull(fir_enclosing(call, "omp.target")) ||
        !mlirOperationIsNull(fir_enclosing(call, "fir.do_concurrent")) ||
        !reaches_loop(callee, functions))
      continue;
    fir_set_attribute(call, "callee", string_format("@\"%s\"", host_name(callee)));
    if (operations_contain(&copied, callee)) continue;
    fir_require(VECTOR_PUSH(&copied, callee));
    const Operations inner = fir_find(add_host_copy(callee), "fir.call");
    FOR_EACH (each, &inner) fir_require(VECTOR_PUSH(&calls, *each));
  }
}

void repair_serial_concurrent(MlirOperation module) {
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  if (!loops.count) return;
  const Operations functions = fir_find(module, "func.func");
  const Operations on_device = device_code(module, &functions);
  if (getenv(FORTRAN_CONCURRENT_VARIABLE)) copy_for_host(module, &functions, &on_device);
  FOR_EACH (loop, &loops) {
    if (is_in(&on_device, *loop) && concurrent_has_plain_locals(*loop))
      concurrent_make_serial(*loop);
  }
}
