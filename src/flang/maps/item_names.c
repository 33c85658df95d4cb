// Gives every list item the name that the program has for it. The runtime gets a name from the
// item's location, and flang puts none there for a variable that is in no clause, nor for the data
// of one that has a descriptor.
//
//   %data = omp.map.info var_ptr_ptr(...) {name = ""} loc("f.f90":7:3)
//   omp.map.info members(%data) {name = "_QFEa"} loc("f.f90":7:3)
// becomes
//   %data = omp.map.info var_ptr_ptr(...) {name = "a"} loc("a"("f.f90":7:3))
//   omp.map.info members(%data) {name = "a"} loc("a"("f.f90":7:3))
#include "base/text.h"
#include "flang/items.h"
#include "wire/fortran_section.h"

#include <string.h>

// A variable's own name is the last part of its symbol: _QMsolverFstepEa.
static const char *plain_name(MlirOperation item) {
  const char *name = fir_attribute(item, "name"), *last = strrchr(name, 'E');
  if (text_starts_with(name, "_Q") && last) name = last + 1;
  const char *mark = strstr(name, MADE_NAME_MARK);
  size_t digits = mark ? strspn(mark + strlen(MADE_NAME_MARK), "0123456789") : 0;
  if (!digits) return name;
  return string_format("%.*s%s", (int)(mark - name), name, mark + strlen(MADE_NAME_MARK) + digits);
}

static void give_name(MlirOperation item, const char *name) {
  MlirContext context = mlirOperationGetContext(item);
  FirPlace place = fir_place(item);
  MlirLocation line = mlirLocationFileLineColGet(
      context, mlirStringRefCreateFromCString(place.file), place.line, place.column);
  mlirOperationSetLocation(
      item, mlirLocationNameGet(context, mlirStringRefCreateFromCString(name), line));
  fir_set_string(item, "name", name);
}

void repair_item_names(MlirOperation module) {
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    const char *name = plain_name(item_is_described(*item) ? item_descriptor(*item) : *item);
    if (*name) give_name(*item, name);
  }
}
