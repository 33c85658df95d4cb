// Keeps a GPU's private arrays off the heap, on which each thread would wait for all the others.
// The link finds a place for a variable, which for a team's is shared memory.
//
//   omp.private @t init { fir.allocmem !fir.array<33xf64> ... } dealloc { fir.freemem ... }
// becomes
//   omp.private @t init { fir.alloca !fir.array<33xf64> ... } dealloc { ... }
#include "flang/build.h"

#include <string.h>

// `recipe` is a privatizer or a reduction.
static void keep_off_heap(MlirOperation recipe, bool at_any_size) {
  const Operations blocks = fir_find(recipe, "fir.allocmem"),
                   frees = fir_find(recipe, "fir.freemem");
  if (blocks.count != 1 || frees.count != 1) return;
  enum { LENGTHS, EXTENTS };
  MlirOperation block = *blocks.items;
  const Operands extents = fir_group(block, EXTENTS);
  if (fir_group(block, LENGTHS).count || (extents.count && !at_any_size)) return;
  const char *address = fir_type_of(mlirOperationGetResult(block, 0)),
             *type = fir_type_inside(address);
  build_before(block);
  MlirValue variable = build(
      "fir.alloca", string_format("!fir.ref<%s>", type), extents,
      string_format("in_type = %s, operandSegmentSizes = array<i32: 0, %zu>", type, extents.count));
  mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(block, 0), build_convert(variable, address));
  mlirOperationDestroy(block);
  mlirOperationDestroy(*frees.items);
}

// An array of variable size lives until its region ends, so a loop round the construct would pile
// up copies.
static bool may_repeat(MlirOperation module, MlirOperation recipe) {
  const char *name = fir_attribute(recipe, "sym_name");
  const Operations all = fir_find(module, NULL);
  FOR_EACH (construct, &all) {
    if (!strstr(fir_attribute(*construct, "reduction_syms"), name) &&
        !strstr(fir_attribute(*construct, "private_syms"), name))
      continue;
    MlirOperation outer = mlirOperationGetParentOperation(*construct);
    bool is_once = fir_is(outer, "omp.target") || fir_is(outer, "omp.teams") ||
                   fir_is(outer, "omp.parallel") || fir_is(outer, "omp.distribute") ||
                   fir_is(outer, "omp.wsloop");
    if (!is_once && !fir_is(*construct, "omp.parallel")) return true;
  }
  return false;
}

// The program may free a private allocatable, and a task's copy outlives its creator.
void repair_private_arrays(MlirOperation module) {
  if (!fir_attribute_has(module, "omp.is_gpu", "true")) return;
  const Operations reductions = fir_find(module, "omp.declare_reduction");
  FOR_EACH (reduction, &reductions) keep_off_heap(*reduction, !may_repeat(module, *reduction));
  if (fir_find(module, "omp.task").count || fir_find(module, TASKLOOP_CLAUSES).count) return;
  const Operations privatizers = fir_find(module, "omp.private");
  FOR_EACH (privatizer, &privatizers) {
    const char *type = fir_attribute(*privatizer, "type");
    if (fir_type_is(type, "box") && fir_type_is(fir_type_inside(type), "array"))
      keep_off_heap(*privatizer, !may_repeat(module, *privatizer));
  }
}
