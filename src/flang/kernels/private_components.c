// Frees the allocatable components of a private copy when its construct ends. flang leaves them, so
// each launch would lose some of the device's heap for every thread.
//
//   omp.private @steel : !fir.type<material{c: !fir.box<!fir.heap<...>>}> init { ... }
// gets
//   dealloc { fir.call @_FortranADestroyWithoutFinalization(a descriptor of the copy) }
#include "flang/build.h"
#include "flang/kernels/entries.h"

#include <string.h>

static void build_release(MlirValue descriptor) {
  build_call("_FortranADestroyWithoutFinalization", NULL,
             OPERANDS(build_convert(descriptor, "!fir.box<none>")));
}

static void add_release(MlirOperation privatizer, const char *type) {
  MlirLocation line = mlirOperationGetLocation(privatizer);
  MlirBlock block =
      mlirBlockCreate(1, (MlirType[]){fir_type(string_format("!fir.ref<%s>", type))}, &line);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(privatizer, DEALLOC_REGION), block);
  MlirOperationState end = mlirOperationStateGet(mlirStringRefCreateFromCString("omp.yield"), line);
  mlirBlockAppendOwnedOperation(block, mlirOperationCreate(&end));
  build_before(mlirBlockGetFirstOperation(block));
  MlirValue copy = build("fir.embox", string_format("!fir.box<%s>", type),
                         OPERANDS(mlirBlockGetArgument(block, 0)),
                         "operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>");
  build_release(copy);
}

// flang frees an array or an allocatable itself, if it has storage.
static void extend_release(MlirOperation privatizer, MlirBlock release) {
  const Operations frees = fir_find(privatizer, "fir.freemem");
  FOR_EACH (each, &frees) {
    if (!mlirBlockEqual(mlirOperationGetBlock(mlirOperationGetParentOperation(*each)), release))
      continue;
    build_before(*each);
    build_release(build_load(mlirBlockGetArgument(release, 0)));
  }
}

static bool has_allocatable_component(const char *type) {
  const char *derived = strstr(type, "!fir.type<");
  return derived && strstr(derived, "!fir.heap<");
}

void repair_private_components(MlirOperation module) {
  const Operations privatizers = fir_find(module, "omp.private");
  FOR_EACH (privatizer, &privatizers) {
    const char *type = fir_attribute(*privatizer, "type");
    if (!has_allocatable_component(type) || mlirBlockIsNull(fir_body(*privatizer))) continue;
    MlirBlock release =
        mlirRegionGetFirstBlock(mlirOperationGetRegion(*privatizer, DEALLOC_REGION));
    if (fir_type_is(type, "type") && mlirBlockIsNull(release))
      add_release(*privatizer, type);
    else if (fir_type_is_descriptor(type) && !mlirBlockIsNull(release))
      extend_release(*privatizer, release);
  }
}
