// Keeps a GPU's private array of constant size off the heap. flang puts it there if its lower
// bounds are not 1. The link finds a place for a variable, which for a team's is shared memory.
//
//   omp.private @t init { fir.allocmem !fir.array<33xf64> ... } dealloc { fir.freemem ... }
// becomes
//   omp.private @t init { fir.alloca !fir.array<33xf64> ... } dealloc { ... }
#include "flang/build.h"

static void keep_off_heap(MlirOperation privatizer) {
  const Operations blocks = fir_find(privatizer, "fir.allocmem");
  const Operations frees = fir_find(privatizer, "fir.freemem");
  if (blocks.count != 1 || frees.count != 1 || mlirOperationGetNumOperands(*blocks.items)) return;
  MlirValue block = mlirOperationGetResult(*blocks.items, 0);
  build_before(*blocks.items);
  MlirValue variable = build_variable(fir_type_inside(fir_type_of(block)));
  mlirValueReplaceAllUsesOfWith(block, build_convert(variable, fir_type_of(block)));
  mlirOperationDestroy(*blocks.items);
  mlirOperationDestroy(*frees.items);
}

// An allocatable's memory may be freed by the program, and a task's copy outlives its creator.
void repair_private_arrays(MlirOperation module) {
  if (!fir_attribute_has(module, "omp.is_gpu", "true") || fir_find(module, "omp.task").count ||
      fir_find(module, "omp.taskloop").count)
    return;
  const Operations privatizers = fir_find(module, "omp.private");
  FOR_EACH (privatizer, &privatizers) {
    const char *type = fir_attribute(*privatizer, "type");
    if (fir_type_is(type, "box") && fir_type_is(fir_type_inside(type), "array"))
      keep_off_heap(*privatizer);
  }
}
