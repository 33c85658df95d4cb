#include "flang/builder/late_passes.h"

#include "flang/fir.h"
#include "passes/bridge.h"

typedef VECTOR(MlirAttribute) Attributes;

static Operations mark_helpers(MlirOperation module) {
  const Operations functions = fir_find(module, "llvm.func");
  Operations helpers = {0};
  FOR_EACH (function, &functions) {
    if (*fir_attribute(*function, "omp.declare_target") || fir_find(*function, "omp.target").count)
      continue;
    fir_declare_target(*function);
    fir_require(VECTOR_PUSH(&helpers, *function));
  }
  return helpers;
}

// Each block goes to the front once all that it leads to have, which gives reverse postorder.
static void sort_from(MlirBlock block, Table *seen) {
  if (table_get(seen, block.ptr)) return;
  table_set(seen, block.ptr, true);
  MlirOperation end = mlirBlockGetTerminator(block);
  for (intptr_t way = 0; way < mlirOperationGetNumSuccessors(end); way++)
    sort_from(mlirOperationGetSuccessor(end, way), seen);
  MlirRegion region = mlirBlockGetParentRegion(block);
  mlirBlockDetach(block);
  mlirRegionInsertOwnedBlock(region, 0, block);
}

// Kernels of one line are told apart by a count. The host's follows the order in which blocks are
// translated, and a device's, after the filter, that in which they lie.
static void sort_kernels(MlirOperation module) {
  const Operations kernels = fir_find(module, "omp.target");
  Table *seen = table_new();
  FOR_EACH (kernel, &kernels) {
    for (MlirOperation at = *kernel; !fir_is(at, "llvm.func");
         at = mlirOperationGetParentOperation(at))
      sort_from(mlirRegionGetFirstBlock(mlirBlockGetParentRegion(mlirOperationGetBlock(at))), seen);
  }
  table_free(seen);
}

static void run_confined(MlirOperation module, MlirExternalPass self, void *filter) {
  const MlirStringRef linkage = mlirStringRefCreateFromCString("linkage");
  const Operations globals = fir_find(module, "llvm.mlir.global"), helpers = mark_helpers(module);
  Attributes linkages = {0};
  FOR_EACH (global, &globals)
    fir_require(VECTOR_PUSH(&linkages, mlirOperationGetAttributeByName(*global, linkage)));

  sort_kernels(module);
  MlirPassManager manager = mlirPassManagerCreate(mlirOperationGetContext(module));
  mlirPassManagerEnableVerifier(manager, false);
  mlirPassManagerAddOwnedPass(manager, (MlirPass){filter});
  if (mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(manager, module)))
    mlirExternalPassSignalFailure(self);
  mlirPassManagerDestroy(manager);

  for (size_t i = 0; i < globals.count; i++)
    mlirOperationSetAttributeByName(globals.items[i], linkage, linkages.items[i]);
  FOR_EACH (helper, &helpers) fir_remove_attribute(*helper, "omp.declare_target");
}

static void run_idle(MlirOperation function, MlirExternalPass self, void *data) {}

static void leave_alone(void *data) {}
static void *share(void *data) { return data; }

// The address of `identity` tells one kind of pass from another.
static MlirPass create(const char *name, const uint64_t *identity,
                       void run(MlirOperation, MlirExternalPass, void *), void *data) {
  const MlirStringRef text = mlirStringRefCreateFromCString(name);
  const MlirExternalPassCallbacks callbacks = {leave_alone, leave_alone, NULL, share, run};
  return mlirCreateExternalPass(mlirTypeIDCreate(identity), text, text, text,
                                mlirStringRefCreateFromCString(""), 0, NULL, callbacks, data);
}

MlirPass late_pass_confine(MlirPass filter) {
  static uint64_t identity;
  return create("ferry-confined-filter", &identity, run_confined, filter.ptr);
}

MlirPass late_pass_idle(void) {
  static uint64_t identity;
  return create("ferry-idle", &identity, run_idle, NULL);
}
