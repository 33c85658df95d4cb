// Applies a default mapper that the program has declared where flang passes over it: in
// `target update`, and to a component in a `map` clause.
//
//   omp.map.info var_ptr(%view) map_clauses(to)
// becomes
//   omp.map.info var_ptr(%view) map_clauses(to) mapper(@view_omp_default_mapper)
#include "flang/maps/mappers.h"

#include <string.h>

static void refuse_inner_mapper(MappedItem mapped, MlirOperation inner) {
  if (!fir_attribute_has(inner, "type", "!fir.ptr") ||
      !mapper_serves_part_of(inner, item_element(mapped.item)))
    return;
  Error *error = error_new(ERROR_INVALID, "flang cannot update '%s' by the mapper of a component",
                           fir_attribute(item_descriptor(mapped.item), "name"));
  fir_refuse(mapped.construct, error_advise(error, "name its components in the clause, or declare "
                                                   "a mapper for its own type"));
}

static void give_mapper(MappedItem mapped, const Operations *mappers) {
  Operations others = {0};
  FOR_EACH (mapper, mappers) {
    if (!mapper_is_default_at(*mapper, mapped.item)) continue;
    if (strcmp(fir_attribute(*mapper, "type"), item_element(mapped.item)) == 0)
      mapper_give(*mapper, mapped.item);
    else
      fir_require(VECTOR_PUSH(&others, *mapper));
  }
  if (*fir_attribute(mapped.item, "mapper_id") || !fir_is(mapped.construct, "omp.target_update"))
    return;
  FOR_EACH (mapper, &others) refuse_inner_mapper(mapped, *mapper);
}

static bool is_passed_over(MappedItem mapped) {
  if (*fir_attribute(mapped.item, "mapper_id") || fir_group(mapped.item, ITEM_MEMBERS).count)
    return false;
  return fir_is(mapped.construct, "omp.target_update") ||
         strchr(fir_attribute(item_descriptor(mapped.item), "name"), '%');
}

// flang 23 gives an update the mapper that it has made. See updated_components.c for what is right.
static void drop_made_mapper(MlirOperation item, const Operations *mappers) {
  MlirOperation mapper = item_mapper(item, mappers);
  if (!mlirOperationIsNull(mapper) && !mapper_is_declared(mapper)) item_remove_mapper(item);
}

void repair_declared_mappers(MlirOperation module) {
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) {
    if (fir_is(mapped->construct, "omp.target_update")) drop_made_mapper(mapped->item, &mappers);
    if (fir_type_is(item_element(mapped->item), "type") && is_passed_over(*mapped))
      give_mapper(*mapped, &mappers);
  }
}
