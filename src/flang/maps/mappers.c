#include "flang/maps/mappers.h"

#include "base/text.h"

#include <string.h>

// "_QMmTgrid" of "!fir.type<_QMmTgrid{n:i32}>".
static const char *symbol_of(const char *type) {
  const char *symbol = fir_type_inside(type);
  return string_format("%.*s", (int)strcspn(symbol, "{(,"), symbol);
}

// All the items of one that is made are implicit.
bool mapper_is_declared(MlirOperation mapper) {
  const Operations items = fir_find(mapper, "omp.map.info");
  FOR_EACH (item, &items) {
    if (!item_has(*item, "implicit")) return true;
  }
  return false;
}

// A mapper for the type t in the procedure _QMmPs is called _QQMmFst_omp_default_mapper.
bool mapper_is_default_at(MlirOperation mapper, MlirOperation item) {
  if (!mapper_is_declared(mapper)) return false;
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

bool mapper_serves_part_of(MlirOperation mapper, const char *type) {
  return strstr(type, string_format("<%s{", symbol_of(fir_attribute(mapper, "type"))));
}

void mapper_give(MlirOperation mapper, MlirOperation item) {
  fir_set_attribute(item, "mapper_id", string_format("@\"%s\"", fir_attribute(mapper, "sym_name")));
}
