// Keeps a DO CONCURRENT loop serial where a kernel runs it: in a target region, or in a procedure
// that a kernel may call. -fdo-concurrent-to-openmp=device would make it a kernel within a kernel,
// whose statements flang then drops.
//
//   omp.target { fir.do_concurrent { fir.do_concurrent.loop (%i, %j) { ... } } }
// becomes
//   omp.target { fir.do_loop %i { fir.do_loop %j { ... } } }
//
// Such a procedure gets a copy, whose loops do become kernels, and to which
// passes/flang_host/host_copies.c hands the host's calls. Otherwise they would miss the data that
// `target data` keeps on the device.
//
// A loop with a LOCAL that needs more than storage is left, and concurrent_scalars.c refuses it.
#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_section.h"

#include <string.h>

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

static bool is_outside_kernels(MlirOperation operation) {
  return mlirOperationIsNull(fir_enclosing(operation, "omp.target")) &&
         mlirOperationIsNull(fir_enclosing(operation, "fir.do_concurrent"));
}

static bool has_own_loop(MlirOperation function) {
  const Operations loops = fir_find(function, "fir.do_concurrent");
  FOR_EACH (loop, &loops) {
    if (is_outside_kernels(*loop)) return true;
  }
  return false;
}

// Only of an internal procedure does this file see every use.
static bool host_may_call(MlirOperation module, MlirOperation function) {
  if (fir_attribute_has(function, "omp.declare_target", "nohost")) return false;
  if (!*fir_attribute(function, "fir.host_symbol")) return true;
  const char *symbol = string_format("@%s", fir_attribute(function, "sym_name"));
  const Operations calls = fir_find(module, "fir.call"),
                   addresses = fir_find(module, "fir.address_of");
  FOR_EACH (call, &calls) {
    if (is_outside_kernels(*call) && strcmp(fir_attribute(*call, "callee"), symbol) == 0)
      return true;
  }
  FOR_EACH (address, &addresses) {
    if (strcmp(fir_attribute(*address, "symbol"), symbol) == 0) return true;
  }
  return false;
}

// The name becomes part of the kernels', in which the host and a device would spell a dot apart.
static void add_host_copy(MlirOperation function) {
  build_before(function);
  MlirOperation copy = build_clone(function, NO_OPERANDS);
  fir_set_string(copy, "sym_name",
                 string_format("%s" FORTRAN_HOST_COPY_SUFFIX, fir_attribute(function, "sym_name")));
  // Nothing calls it yet, and flang would drop a private one with its kernels.
  fir_remove_attribute(copy, "sym_visibility");
  fir_set_attribute(copy, "llvm.linkage", "#llvm.linkage<internal>");
  fir_remove_attribute(copy, "omp.declare_target");
  fir_remove_attribute(copy, "fir.bindc_name");
}

void repair_serial_concurrent(MlirOperation module) {
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  if (!loops.count) return;
  const Operations functions = fir_find(module, "func.func");
  const Operations on_device = device_code(module, &functions);
  FOR_EACH (function, &functions) {
    if (getenv(FORTRAN_CONCURRENT_VARIABLE) && operations_contain(&on_device, *function) &&
        has_own_loop(*function) && host_may_call(module, *function))
      add_host_copy(*function);
  }
  FOR_EACH (loop, &loops) {
    if (is_in(&on_device, *loop) && concurrent_has_plain_locals(*loop))
      concurrent_make_serial(*loop);
  }
}
