// Applies a default mapper that the program has declared where flang passes over it: in
// `target update`, and to a component in a `map` clause.
//
//   omp.map.info var_ptr(%view) map_clauses(to)
// becomes
//   omp.map.info var_ptr(%view) map_clauses(to) mapper(@view_omp_default_mapper)
#include "base/text.h"
#include "flang/items.h"

#include <string.h>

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
      !strstr(item_element(mapped.item), string_format("<%s{", symbol_of(inner))))
    return;
  Error *error = error_new(ERROR_INVALID, "flang cannot update '%s' by the mapper of a component",
                           fir_attribute(item_descriptor(mapped.item), "name"));
  fir_refuse(mapped.construct, error_advise(error, "name its components in the clause, or declare "
                                                   "a mapper for its own type"));
}

static void give_mapper(MappedItem mapped, const Operations *mappers) {
  Operations others = {0};
  FOR_EACH (mapper, mappers) {
    if (!is_declared(*mapper) || !is_default_at(*mapper, mapped.item)) continue;
    if (strcmp(fir_attribute(*mapper, "type"), item_element(mapped.item)) == 0)
      fir_set_attribute(mapped.item, "mapper_id",
                        string_format("@\"%s\"", fir_attribute(*mapper, "sym_name")));
    else
      fir_require(VECTOR_PUSH(&others, *mapper));
  }
  if (*fir_attribute(mapped.item, "mapper_id") || !fir_is(mapped.construct, "omp.target_update"))
    return;
  FOR_EACH (mapper, &others) refuse_inner_mapper(mapped, fir_attribute(*mapper, "type"));
}

static bool is_passed_over(MappedItem mapped) {
  if (*fir_attribute(mapped.item, "mapper_id") || fir_group(mapped.item, ITEM_MEMBERS).count)
    return false;
  return fir_is(mapped.construct, "omp.target_update") ||
         strchr(fir_attribute(item_descriptor(mapped.item), "name"), '%');
}

void repair_declared_mappers(MlirOperation module) {
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  const MappedItems items = items_mapped_in(module);
  FOR_EACH (mapped, &items) {
    if (fir_type_is(item_element(mapped->item), "type") && is_passed_over(*mapped))
      give_mapper(*mapped, &mappers);
  }
}
