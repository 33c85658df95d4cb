// Has a mapper that flang 23 has made map the pointers among its type's components. OpenMP leaves
// out their targets, but flang leaves out their descriptors too, and a kernel would read what
// happens to lie there.
//
//   omp.map.info var_ptr(%grid) members(%cells : [0])
// becomes
//   %next = omp.map.info var_ptr(the component 1 of %grid, as plain bytes)
//   omp.map.info var_ptr(%grid) members(%cells, %next : [0], [1])
#include "flang/build.h"
#include "flang/maps/mappers.h"

static void add_pointers(MlirOperation list) {
  MlirOperation whole = fir_definition(mlirOperationGetOperand(list, 0));
  const Types components = fir_type_components(fir_attribute(whole, "var_type"));
  build_before(whole);
  for (size_t index = 0; index < components.count; index++) {
    const char *type = components.items[index];
    if (!fir_type_is_descriptor(type) || !fir_type_is(fir_type_inside(type), "ptr")) continue;
    MlirOperation member = item_build_implicit(build_convert(
        item_build_component(whole, index, type), string_format("!fir.ref<tuple<%s>>", type)));
    item_add_member(whole, index, member);
    fir_add_to_group(list, 0, mlirOperationGetResult(member, 0));
  }
}

void repair_pointer_components(MlirOperation module) {
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  FOR_EACH (mapper, &mappers) {
    if (!mapper_is_declared(*mapper))
      add_pointers(*fir_find(*mapper, "omp.declare_mapper.info").items);
  }
}
