// Has `target enter data` and `exit data` map a derived type's allocatable components. flang 23
// makes the mapper for that only on other constructs.
//
//   omp.map.info var_ptr(%grid) map_clauses(to)
// becomes
//   omp.declare_mapper @ferry.mapper.0 { an item for each component but the pointers }
//   omp.map.info var_ptr(%grid) map_clauses(to) mapper(@ferry.mapper.0)
#include "flang/build.h"
#include "flang/maps/mappers.h"

#include <string.h>

static const char skeleton[] = "!type = %s\n"
                               "omp.declare_mapper @%s : !type {\n"
                               "^entry(%%whole: !fir.ref<!type>):\n"
                               "  omp.declare_mapper.info\n"
                               "}";

static Operations mappers;

static void give_mapper(MlirOperation item, MlirOperation clause);

// An array of fixed size needs none.
static void give_bounds(MlirOperation item) {
  const char *type = fir_attribute(item, "var_type");
  if (!fir_type_is_descriptor(type)) return;
  size_t rank;
  fir_type_element(fir_type_behind(type), &rank);
  build_before(item);
  for (size_t d = 0; d < rank; d++) {
    MlirValue extent = build_dimension(build_load(item_variable(item)), d).extent;
    MlirValue last = build_binary("arith.subi", extent, build_constant(1, "index"));
    fir_add_to_group(item, ITEM_BOUNDS,
                     build("omp.map.bounds", "!omp.map_bounds_ty",
                           OPERANDS(build_constant(0, "index"), last, extent),
                           "operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>"));
  }
}

// pointer_components.c adds the pointers.
static void add_members(MlirOperation whole, MlirOperation clause) {
  const Types components = fir_type_components(fir_attribute(whole, "var_type"));
  for (size_t index = 0; index < components.count; index++) {
    const char *type = components.items[index];
    if (fir_type_is(fir_type_inside(type), "ptr")) continue;
    build_before(whole);
    MlirOperation member = item_build_implicit(item_build_component(whole, index, type));
    item_add_member(whole, index, member);
    give_bounds(member);
    give_mapper(member, clause);
  }
}

static MlirOperation make_mapper(const char *type, MlirOperation clause) {
  const char *name = string_format("ferry.mapper.%zu", mappers.count);
  build_before(clause);
  MlirOperation mapper = build_define(name, string_format(skeleton, type, name));
  fir_require(VECTOR_PUSH(&mappers, mapper));
  MlirOperation list = mlirBlockGetFirstOperation(fir_body(mapper));
  mlirOperationSetLocation(mapper, mlirOperationGetLocation(clause));
  mlirOperationSetLocation(list, mlirOperationGetLocation(clause));
  build_before(list);
  MlirOperation whole = item_build_implicit(mlirBlockGetArgument(fir_body(mapper), 0));
  item_set_map_type(whole, "implicit");
  fir_set_attribute(whole, "partial_map", "true");
  fir_add_to_group(list, 0, mlirOperationGetResult(whole, 0));
  add_members(whole, clause);
  return mapper;
}

static bool needs_mapper(const char *type, MlirOperation clause) {
  if (!fir_type_is(type, "type")) return false;
  FOR_EACH (mapper, &mappers) {
    if (mapper_serves_part_of(*mapper, type) && mapper_is_default_at(*mapper, clause)) return true;
  }
  return strstr(type, "!fir.heap<");
}

static MlirOperation mapper_for(const char *type, MlirOperation clause) {
  MlirOperation made = {0};
  FOR_EACH (mapper, &mappers) {
    if (strcmp(fir_attribute(*mapper, "type"), type) != 0) continue;
    if (mapper_is_default_at(*mapper, clause)) return *mapper;
    if (!mapper_is_declared(*mapper)) made = *mapper;
  }
  return mlirOperationIsNull(made) ? make_mapper(type, clause) : made;
}

// `clause` is the program's item, of which `item` may be a component.
static void give_mapper(MlirOperation item, MlirOperation clause) {
  size_t rank;
  const char *type = fir_type_element(fir_type_behind(fir_type_of(item_variable(item))), &rank);
  if (needs_mapper(type, clause)) mapper_give(mapper_for(type, clause), item);
}

void repair_standalone_mappers(MlirOperation module) {
  mappers = fir_find(module, "omp.declare_mapper");
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) {
    if ((fir_is(mapped->construct, "omp.target_enter_data") ||
         fir_is(mapped->construct, "omp.target_exit_data")) &&
        !*fir_attribute(mapped->item, "mapper_id") && !item_has(mapped->item, "ref_ptr") &&
        !fir_attribute_has(mapped->item, "partial_map", "true"))
      give_mapper(mapped->item, mapped->item);
  }
}
