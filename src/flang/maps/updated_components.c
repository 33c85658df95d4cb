// Has `target update` move all that `map` does of a derived type. flang moves only the type's own
// bytes, and passes over a default mapper that the program has declared.
//
//   omp.map.info var_ptr(%grid) map_clauses(to)
// becomes, if the type has such a mapper
//   omp.map.info var_ptr(%grid) map_clauses(to) mapper(@grid_omp_default_mapper)
// and otherwise, if it may have allocatable components
//   omp.map.info var_ptr(%grid) map_clauses(to, ompx_hold)
//
// See MAP_WITH_COMPONENTS in openmp/map/item.h. flang's own mappers will not do, since they follow
// pointers too.
#include "base/text.h"
#include "flang/items.h"

#include <string.h>

static const char *element_of(MlirOperation item) {
  size_t rank;
  return fir_type_element(fir_type_behind(fir_attribute(item, "var_type")), &rank);
}

static bool is_whole_object(MappedItem mapped) {
  return fir_is(mapped.construct, "omp.target_update") &&
         !*fir_attribute(mapped.item, "mapper_id") &&
         !fir_attribute_has(mapped.item, "partial_map", "true");
}

// "_QMmTgrid" of "!fir.type<_QMmTgrid{n:i32}>".
static const char *symbol_of(const char *type) {
  const char *symbol = fir_type_inside(type);
  return string_format("%.*s", (int)strcspn(symbol, "{(,"), symbol);
}

// A mapper for the type t in the procedure _QMmPs is called _QQMmFst_omp_default_mapper.
static bool is_default_at(MlirOperation mapper, MlirOperation item) {
  const char *name = fir_attribute(mapper, "sym_name");
  const char *type = strrchr(symbol_of(fir_attribute(mapper, "type")), 'T') + 1;
  const char *end = string_format("%.*s_omp_default_mapper", (int)strcspn(type, "K"), type);
  if (!text_ends_with(name, end)) return false;
  if (!strchr(name, 'F')) return true;
  char *user = string_format("%s", fir_attribute(fir_enclosing(item, "func.func"), "sym_name"));
  if (strchr(user, 'P')) *strchr(user, 'P') = 'F';
  const char *scope = strcmp(user, "_QQmain") == 0 ? "_QQFF" : string_format("_Q%sF", user + 1);
  return text_starts_with(scope, string_format("%.*sF", (int)(strlen(name) - strlen(end)), name));
}

// All the items of one that flang has made are implicit.
static bool is_declared(MlirOperation mapper) {
  const Operations items = fir_find(mapper, "omp.map.info");
  FOR_EACH (item, &items) {
    if (!item_has(*item, "implicit")) return true;
  }
  return false;
}

static void refuse_inner_mapper(MappedItem mapped, const char *inner) {
  if (!strstr(inner, "!fir.ptr<") ||
      !strstr(element_of(mapped.item), string_format("<%s{", symbol_of(inner))))
    return;
  Error *error = error_new(ERROR_INVALID, "flang cannot update '%s' by the mapper of a component",
                           fir_attribute(mapped.item, "name"));
  fir_refuse(mapped.construct, error_advise(error, "name its components in the clause, or declare "
                                                   "a mapper for its own type"));
}

static void give_mapper(MappedItem mapped, const Operations *mappers) {
  Operations others = {0};
  FOR_EACH (mapper, mappers) {
    if (!is_declared(*mapper) || !is_default_at(*mapper, mapped.item)) continue;
    if (strcmp(fir_attribute(*mapper, "type"), element_of(mapped.item)) == 0)
      fir_set_attribute(mapped.item, "mapper_id",
                        string_format("@\"%s\"", fir_attribute(*mapper, "sym_name")));
    else
      fir_require(VECTOR_PUSH(&others, *mapper));
  }
  if (*fir_attribute(mapped.item, "mapper_id")) return;
  FOR_EACH (mapper, &others) refuse_inner_mapper(mapped, fir_attribute(*mapper, "type"));
}

void repair_update_mappers(MlirOperation module) {
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) {
    if (is_whole_object(*mapped)) give_mapper(*mapped, &mappers);
  }
}

// A descriptor's own item is none, although its data may be.
void repair_updated_components(MlirOperation module) {
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) {
    if (!is_whole_object(*mapped) ||
        fir_type_is_descriptor(fir_attribute(mapped->item, "var_type")))
      continue;
    if (item_is_polymorphic(mapped->item) || strstr(element_of(mapped->item), "!fir.heap<"))
      item_add_word(mapped->item, "ompx_hold");
  }
}
