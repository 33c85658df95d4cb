// Lets a DO CONCURRENT use an assumed-size array that is on the device already. flang maps it with
// a last extent of -1. Its size is unknown, so the program stops if it is not mapped.
//
//   omp.map.info var_ptr(%a) bounds(extent(fir.assumed_size_extent))
// becomes
//   fir.call @__ferry_fortran_refuse_unmapped(%a)
//   omp.map.info var_ptr(%a) bounds(its first byte)
#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/loops.h"

enum { BOUNDS_EXTENT = 2 };

static bool has_assumed_size(MlirOperation item) {
  const Operands bounds = fir_group(item, ITEM_BOUNDS);
  if (!bounds.count) return false;
  const Operands extent = fir_group(fir_definition(bounds.items[bounds.count - 1]), BOUNDS_EXTENT);
  return extent.count && fir_is(fir_definition(extent.items[0]), "fir.assumed_size_extent");
}

static void use_mapping(MlirOperation target, const Captured *array) {
  build_before(array->item);
  MlirValue name = build_string(fir_encode_place(target, variable_name(array->declaration)));
  build_call("__ferry_fortran_refuse_unmapped", NULL,
             OPERANDS(build_convert(item_variable(array->item), POINTER),
                      build_call("omp_get_default_device", "i32", NO_OPERANDS), name));
  item_set_bytes(array->item, build_constant(0, "index"), build_constant(1, "index"));
}

void repair_assumed_sizes(MlirOperation module) {
  const Operations targets = concurrent_loops(module);
  FOR_EACH (target, &targets) {
    const Captures captures = concurrent_captures(*target);
    FOR_EACH (captured, &captures) {
      if (has_assumed_size(captured->item)) use_mapping(*target, captured);
    }
  }
}
