#include "flang/concurrent/analysis/special_callees.h"

#include "base/text.h"

#include <string.h>

// The table of the type _QMmTcell is the global _QMmE.s.cell. Its kinds follow after more dots.
#define TABLE_MARK "E.s."

static Operations tables_in(MlirOperation module) {
  const Operations globals = fir_find(module, "fir.global");
  Operations tables = {0};
  FOR_EACH (global, &globals) {
    if (strstr(fir_attribute(*global, "sym_name"), TABLE_MARK))
      fir_require(VECTOR_PUSH(&tables, *global));
  }
  return tables;
}

static void add_addresses(MlirOperation table, Operations *all) {
  const Operations addresses = fir_find(table, "fir.address_of");
  FOR_EACH (address, &addresses) fir_require(VECTOR_PUSH(all, *address));
}

// The text of a type has those of its parent and its components.
static bool has_type_of(const char *type, MlirOperation table) {
  const char *symbol = fir_attribute(table, "sym_name"), *mark = strstr(symbol, TABLE_MARK),
             *name = mark + strlen(TABLE_MARK);
  const char *own =
      string_format("<%.*sT%.*s", (int)(mark - symbol), symbol, (int)strcspn(name, "."), name);
  for (const char *at = type; (at = strstr(at, own)); at++)
    if (strchr("{(>,K", at[strlen(own)])) return true;
  return false;
}

static bool may_finalize_or_assign(MlirOperation operation) {
  if (!fir_is(operation, "fir.call"))
    return fir_is(operation, "hlfir.assign") || fir_is(operation, "hlfir.destroy");
  const char *callee = fir_attribute(operation, "callee");
  return text_starts_with(callee, "@_FortranA") &&
         (strstr(callee, "Destroy") || strstr(callee, "Finalize") || strstr(callee, "Deallocate") ||
          strstr(callee, "Assign") || strstr(callee, "MoveAlloc"));
}

// The library takes its arguments without their types.
static const char *own_type_of(MlirValue value) {
  while (fir_is(fir_definition(value), "fir.convert"))
    value = mlirOperationGetOperand(fir_definition(value), 0);
  return fir_type_of(value);
}

SpecialCallees special_callees_of(MlirOperation code) {
  const Operations all = fir_find(code, NULL);
  const char *types = "";
  FOR_EACH (operation, &all) {
    if (!may_finalize_or_assign(*operation)) continue;
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(*operation); i++) {
      const char *type = own_type_of(mlirOperationGetOperand(*operation, i));
      if (!strstr(types, type)) types = string_format("%s %s", types, type);
    }
  }
  SpecialCallees callees = {.has_unknown = strstr(types, "!fir.class<")};
  if (!strstr(types, "!fir.type<")) return callees;
  const Operations tables = tables_in(fir_enclosing(code, "builtin.module"));
  FOR_EACH (table, &tables) {
    if (has_type_of(types, *table)) add_addresses(*table, &callees.addresses);
  }
  return callees;
}

Operations special_callees_in_file(MlirOperation module) {
  const Operations tables = tables_in(module);
  Operations addresses = {0};
  FOR_EACH (table, &tables) add_addresses(*table, &addresses);
  return addresses;
}
