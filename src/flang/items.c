#include "flang/items.h"

#include "base/text.h"
#include "flang/build.h"
#include "wire/fortran_section.h"

#include <string.h>

bool items_find_group(MlirOperation construct, unsigned *group) {
  if (fir_is(construct, "omp.target"))
    *group = TARGET_MAPS;
  else if (fir_is(construct, "omp.target_data"))
    *group = DATA_MAPS;
  else if (fir_is(construct, "omp.target_enter_data") ||
           fir_is(construct, "omp.target_exit_data") || fir_is(construct, "omp.target_update"))
    *group = STANDALONE_MAPS;
  else
    return false;
  return true;
}

MappedItems items_mapped_in(MlirOperation module) {
  const Operations operations = fir_find(module, NULL);
  MappedItems all = {0};
  FOR_EACH (construct, &operations) {
    unsigned group;
    if (!items_find_group(*construct, &group)) continue;
    const Operands items = fir_group(*construct, group);
    FOR_EACH (item, &items)
      fir_require(VECTOR_PUSH(&all, (MappedItem){*construct, fir_definition(*item)}));
  }
  return all;
}

MappedItems items_with_components(MlirOperation module) {
  MappedItems all = items_mapped_in(module);
  const Operations mappers = fir_find(module, "omp.declare_mapper");
  FOR_EACH (mapper, &mappers) {
    const Operations items = fir_find(*mapper, "omp.map.info");
    FOR_EACH (item, &items) {
      if (item_is_polymorphic(*item)) fir_require(VECTOR_PUSH(&all, (MappedItem){*mapper, *item}));
    }
  }
  return all;
}

MlirValue item_variable(MlirOperation item) { return mlirOperationGetOperand(item, 0); }

const char *item_element(MlirOperation item) {
  size_t rank;
  return fir_type_element(fir_attribute(item, "var_type"), &rank);
}

bool item_is_described(MlirOperation item) { return fir_group(item, ITEM_POINTER).count; }

static bool is_descriptor_of(MlirOperation other, MlirOperation data) {
  return fir_is(other, "omp.map.info") && !item_is_described(other) &&
         mlirValueEqual(item_variable(other), item_variable(data));
}

// The two have the same variable, and flang writes the descriptor's item after the data's.
MlirOperation item_descriptor(MlirOperation item) {
  for (MlirOperation at = item; !mlirOperationIsNull(at); at = mlirOperationGetNextInBlock(at))
    if (is_descriptor_of(at, item)) return at;
  return item;
}

bool item_has_any_rank(MlirOperation item) {
  return item_is_described(item) && strstr(fir_type_of(item_variable(item)), ANY_RANK);
}

bool item_is_polymorphic(MlirOperation item) {
  return item_is_described(item) &&
         fir_type_is(fir_type_inside(fir_type_of(item_variable(item))), "class");
}

bool item_is_polymorphic_scalar(MlirOperation item) {
  return item_is_polymorphic(item) &&
         !fir_type_is(fir_type_behind(fir_type_of(item_variable(item))), "array");
}

bool item_is_section(MlirOperation item) {
  return text_ends_with(fir_attribute(item, "name"), ")");
}

bool item_has(MlirOperation item, const char *word) {
  return fir_attribute_has(item, "map_type", word);
}

void item_set_map_type(MlirOperation item, const char *words) {
  fir_set_attribute(item, "map_type", string_format("#omp<clause_map_flags %s>", words));
}

// The text is "#omp<clause_map_flags to|present>".
void item_add_word(MlirOperation item, const char *word) {
  const char *words = strchr(fir_attribute(item, "map_type"), ' ') + 1;
  item_set_map_type(item, string_format("%s|%.*s", word, (int)strcspn(words, ">"), words));
}

void item_remove_word(MlirOperation item, const char *word) {
  if (!item_has(item, word)) return;
  char *rest = string_format("%s", strchr(fir_attribute(item, "map_type"), ' ') + 1);
  const char *kept = "storage";
  for (const char *each; (each = strsep(&rest, "|>"));)
    if (*each && strcmp(each, word) != 0) kept = string_format("%s|%s", kept, each);
  item_set_map_type(item, kept);
}

MlirOperation item_mapper(MlirOperation item, const Operations *mappers) {
  const char *symbol = fir_attribute(item, "mapper_id");
  return *symbol ? fir_named(mappers, symbol + strlen("@")) : (MlirOperation){0};
}

void item_remove_mapper(MlirOperation item) { fir_remove_attribute(item, "mapper_id"); }

MlirValue item_build(MlirValue address, const char *words) {
  return build("omp.map.info", POINTER, OPERANDS(address),
               string_format("var_type = i8, map_type = #omp<clause_map_flags %s>, "
                             "map_capture_type = #omp<variable_capture_kind(ByRef)>, "
                             "operandSegmentSizes = array<i32: 1, 0, 0, 0>",
                             words));
}

MlirOperation item_build_implicit(MlirValue address) {
  MlirValue item = item_build(address, "implicit|to|from");
  mlirValueSetType(item, mlirValueGetType(address));
  fir_set_attribute(fir_definition(item), "var_type", fir_type_inside(fir_type_of(address)));
  return fir_definition(item);
}

MlirValue item_build_component(MlirOperation item, size_t index, const char *type) {
  return build_component(item_variable(item), index, type);
}

// The attribute has each member's way from the item: "[[0], [2], [2, 0]]".
void item_add_member(MlirOperation item, size_t index, MlirOperation member) {
  const char *ways = fir_attribute(item, "members_index");
  fir_set_attribute(item, "members_index",
                    fir_group(item, ITEM_MEMBERS).count
                        ? string_format("%.*s, [%zu]]", (int)strlen(ways) - 1, ways, index)
                        : string_format("[[%zu]]", index));
  fir_add_to_group(item, ITEM_MEMBERS, mlirOperationGetResult(member, 0));
}

MlirValue item_build_value(MlirValue address) {
  return build("omp.map.info", fir_type_of(address), OPERANDS(address),
               string_format("var_type = %s, map_type = #omp<clause_map_flags implicit>, "
                             "map_capture_type = #omp<variable_capture_kind(ByCopy)>, "
                             "operandSegmentSizes = array<i32: 1, 0, 0, 0>",
                             fir_type_inside(fir_type_of(address))));
}

void item_set_bytes(MlirOperation item, MlirValue offset, MlirValue size) {
  MlirValue last = build_binary("arith.subi", build_binary("arith.addi", offset, size),
                                build_constant(1, "index"));
  MlirValue bounds = build("omp.map.bounds", "!omp.map_bounds_ty", OPERANDS(offset, last, size),
                           "operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>");
  fir_set_group(item, ITEM_BOUNDS, OPERANDS(bounds));
  fir_set_attribute(item, "var_type", "i8");
}

// Bounds count the innermost elements of an array or a text, so bytes suit every type.
static void bound_by_bytes(MlirOperation item) {
  MlirValue size = build_size_of(fir_attribute(item, "var_type"));
  item_set_bytes(item, build_constant(0, "index"), size);
}

void item_empty_unless(MlirOperation item, MlirValue condition) {
  if (!fir_group(item, ITEM_BOUNDS).count) {
    // A text of unknown length has no size, unless sections.c has measured it.
    if (text_ends_with(fir_attribute(item, "var_type"), ",?>")) return;
    bound_by_bytes(item);
  }
  Operands bounds = fir_group(item, ITEM_BOUNDS);
  MlirOperation range = fir_definition(bounds.items[0]);
  MlirValue lower = fir_group(range, BOUNDS_LOWER).items[0];
  MlirValue upper = fir_group(range, BOUNDS_UPPER).items[0];
  MlirValue none = build_binary("arith.subi", lower, build_constant(1, fir_type_of(lower)));
  upper = build_select(condition, upper, build_convert(none, fir_type_of(upper)));
  bounds.items[0] = mlirOperationGetResult(build_clone(range, OPERANDS(lower, upper)), 0);
  fir_set_group(item, ITEM_BOUNDS, bounds);
}

// The type is !fir.ref<!fir.array<4x5xf32>>. Null if an extent or a length is not a constant.
static MlirValue describe_by_type(MlirValue array, size_t rank) {
  const char *type = fir_type_inside(fir_type_of(array));
  char *rest = (char *)fir_type_inside(type);
  Operands extents = {0};
  while (extents.count < rank) {
    if (*rest == '?') return (MlirValue){0};
    fir_require(VECTOR_PUSH(&extents, build_constant(strtoll(rest, &rest, 10), "index")));
    rest++;
  }
  if (fir_type_is(rest, "char") && strchr(rest, '?')) return (MlirValue){0};
  MlirValue shape = build("fir.shape", string_format("!fir.shape<%zu>", rank), extents, "");
  return build("fir.embox", string_format("!fir.box<%s>", type), OPERANDS(array, shape),
               "operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>");
}

// flang copies the descriptor of an assumed-shape or optional argument to a variable, to have an
// address to map.
static MlirValue original_of(MlirValue descriptor) {
  if (!fir_is(fir_definition(descriptor), "fir.alloca")) return descriptor;
  EACH_USE (use, descriptor) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (!fir_is(user, "fir.store")) continue;
    MlirValue stored = mlirOperationGetOperand(user, 0);
    MlirOperation origin = fir_definition(stored);
    return fir_is(origin, "fir.load") ? mlirOperationGetOperand(origin, 0) : stored;
  }
  return descriptor;
}

MlirValue item_own_descriptor(MlirOperation item) {
  MlirValue variable = item_variable(item);
  if (fir_type_is_descriptor(fir_type_inside(fir_type_of(variable)))) return original_of(variable);
  MlirOperation origin = fir_definition(variable);
  if (fir_is(origin, "fir.load")) origin = fir_definition(mlirOperationGetOperand(origin, 0));
  if (!fir_is(origin, "fir.box_addr") && !fir_is(origin, "fir.box_offset")) return (MlirValue){0};
  return original_of(mlirOperationGetOperand(origin, 0));
}

// A descriptor or its address, or else null. flang's own bounds will not do: they give an extent of
// 1 for a subscript, and take a whole array to be contiguous.
static MlirValue find_descriptor(MlirOperation item, size_t rank) {
  MlirValue own = item_own_descriptor(item), variable = item_variable(item);
  if (!mlirValueIsNull(own)) return own;
  MlirOperation origin = fir_definition(variable);
  if (fir_is(origin, "hlfir.declare") &&
      fir_type_is_descriptor(fir_type_of(mlirOperationGetResult(origin, 0))))
    return mlirOperationGetResult(origin, 0);
  if (!fir_type_is(fir_type_inside(fir_type_of(variable)), "array")) return (MlirValue){0};
  return describe_by_type(variable, rank);
}

// A descriptor's rank tells how many of its bytes a load or a store moves, so it must be set.
MlirValue item_build_descriptor_copy(MlirValue descriptor) {
  const char *type = fir_type_of(descriptor);
  bool is_address = !fir_type_is_descriptor(type);
  MlirValue copy = build_variable(is_address ? fir_type_inside(type) : type);
  build("llvm.store", NULL, OPERANDS(build_constant(0, "i192"), build_convert(copy, "!llvm.ptr")),
        "alignment = 8");
  MlirValue is_present = build_is_present(descriptor);
  build_store(is_address ? build_load(build_select(is_present, descriptor, copy))
                         : build_select(is_present, descriptor, build_load(copy)),
              copy);
  return copy;
}

MlirValue item_build_descriptor(MlirOperation item) {
  size_t rank = fir_group(item, ITEM_BOUNDS).count;
  if ((!rank && !item_is_described(item)) || strstr(fir_type_of(item_variable(item)), "boxchar"))
    return (MlirValue){0};
  MlirValue descriptor = find_descriptor(item, rank);
  if (mlirValueIsNull(descriptor)) return descriptor;
  return build_convert(item_build_descriptor_copy(descriptor), POINTER);
}

// The runtime finds a whole array's ranges by itself.
static MlirValue build_ranges(MlirOperation item) {
  const Operands bounds = fir_group(item, ITEM_BOUNDS);
  size_t header = sizeof(FortranSection) / sizeof(int64_t);
  size_t rank = item_has_any_rank(item) ? FORTRAN_MOST_RANK : bounds.count;
  if (!item_is_section(item)) return build_indices(header + 2 * rank, NO_OPERANDS);
  Operands ends = {0};
  FOR_EACH (range, &bounds) {
    for (unsigned end = BOUNDS_LOWER; end <= BOUNDS_UPPER; end++)
      fir_require(VECTOR_PUSH(&ends, fir_group(fir_definition(*range), end).items[0]));
  }
  return build_indices(header, ends);
}

bool item_build_section(MlirOperation item, ItemSection *section) {
  section->descriptor = item_build_descriptor(item);
  if (mlirValueIsNull(section->descriptor)) return false;
  section->section = build_ranges(item);
  build_call(item_is_section(item) ? "__ferry_fortran_measure" : "__ferry_fortran_measure_whole",
             NULL, OPERANDS(section->descriptor, section->section));
  return true;
}

MlirValue item_build_field(const ItemSection *section, size_t offset) {
  return build_load(build_index_at(section->section, offset / sizeof(int64_t)));
}
