// Keeps flang from following a recursive type's mapper for ever. flang gives every derived type a
// default mapper, which follows pointers although OpenMP copies only their descriptors. So where a
// pointer leads back to its own type, the mapper stops there. Any other cycle is refused.
//
//   omp.declare_mapper @node_omp_default_mapper { omp.map.info (next)
//   mapper(@node_omp_default_mapper) }
// becomes
//   omp.declare_mapper @node_omp_default_mapper { omp.map.info (next) }
#include "base/text.h"
#include "flang/items.h"

static bool is_needless(MlirOperation item, MlirOperation mapper) {
  return text_ends_with(fir_attribute(mapper, "sym_name"), "default_mapper") &&
         item_has(item, "implicit") &&
         fir_type_is(fir_type_inside(fir_type_inside(fir_type_of(item_variable(item)))), "ptr");
}

typedef struct {
  const Operations *mappers;
  Operations path;
  MlirOperation construct;
} Search;

static bool is_on_path(const Search *search, MlirOperation mapper) {
  FOR_EACH (step, &search->path) {
    if (mlirOperationEqual(*step, mapper)) return true;
  }
  return false;
}

static void follow(Search *search, MlirOperation mapper) {
  fir_require(VECTOR_PUSH(&search->path, mapper));
  const Operations items = fir_find(mapper, "omp.map.info");
  FOR_EACH (item, &items) {
    MlirOperation next = item_mapper(*item, search->mappers);
    if (mlirOperationIsNull(next)) continue;
    if (!is_on_path(search, next))
      follow(search, next);
    else if (is_needless(*item, mapper))
      item_remove_mapper(*item);
    else
      fir_refuse(
          search->construct,
          error_advise(error_new(ERROR_INVALID, "flang cannot map a type that contains itself"),
                       "keep the nodes in an array, and link them by their indices"));
  }
  search->path.count--;
}

void repair_recursive_mappers(MlirOperation module) {
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    MlirOperation mapper = item_mapper(*item, &mappers);
    if (mlirOperationIsNull(mapper) ||
        fir_is(mlirOperationGetParentOperation(*item), "omp.declare_mapper"))
      continue;
    MlirOpOperand use = mlirValueGetFirstUse(mlirOperationGetResult(*item, 0));
    if (!mlirOpOperandIsNull(use))
      follow(&(Search){&mappers, .construct = mlirOpOperandGetOwner(use)}, mapper);
  }
}
