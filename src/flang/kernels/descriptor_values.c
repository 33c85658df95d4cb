// Hands a kernel an array's descriptor in its arguments, where it only reads it. flang uploads each
// descriptor before every launch, which costs more than many a kernel, and loads from it there.
//
//   %data = omp.map.info var_ptr(%a) var_ptr_ptr(its base) bounds(...)
//   %whole = omp.map.info var_ptr(%a) map_clauses(always, to) members(%data)
//   omp.target map_entries(%whole -> %b, %data -> _) { ... %b ... }
// becomes
//   %data = omp.map.info var_ptr(base) bounds(...)
//   omp.target map_entries(%data -> %base, each further word of %a, by copy) {
//     %b = a descriptor of %base and those words; ... %b ...
//
// The host and each device decide alike, since this changes the kernel's parameters.
#include "base/text.h"
#include "flang/build.h"
#include "flang/kernels/entries.h"

#include <string.h>

// A GPU takes 512 words of arguments.
enum { MOST_ARGUMENTS = 448 };
enum { HEADER_WORDS = 3, DIMENSION_WORDS = 3, DERIVED_TYPE_WORDS = 2, TEXT_WORDS = 2 };

#define WORD_ARRAY "!fir.ref<!fir.array<?xi64>>"

// 0 unless `type` describes an array or a private scalar, whose rank and type are known.
static size_t words_in(const char *type, bool is_private) {
  if (is_private && fir_type_is(type, "boxchar")) return TEXT_WORDS;
  if (!fir_type_is(type, "box") || strstr(type, "volatile")) return 0;
  const char *data = fir_type_inside(type);
  if (fir_type_is(data, "heap") || fir_type_is(data, "ptr")) data = fir_type_inside(data);
  size_t rank;
  const char *element = fir_type_element(data, &rank);
  if ((!rank && !is_private) || *element == '*' || text_starts_with(element, "none")) return 0;
  return HEADER_WORDS + rank * DIMENSION_WORDS +
         (fir_type_is(element, "type") ? DERIVED_TYPE_WORDS : 0);
}

// A clause reads it to make a private copy.
static bool is_only_read(MlirValue descriptor) {
  bool is_address = !fir_type_is_descriptor(fir_type_of(descriptor));
  EACH_USE (use, descriptor) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (fir_is(user, "hlfir.declare")) {
      if (!is_only_read(mlirOperationGetResult(user, 0)) ||
          !is_only_read(mlirOperationGetResult(user, 1)))
        return false;
    } else if (is_address && !fir_is(user, "fir.load") && !*fir_attribute(user, "private_syms") &&
               !*fir_attribute(user, "reduction_syms")) {
      return false;
    }
  }
  return true;
}

// The device's procedures read a `declare target` variable's own descriptor.
static bool can_be_passed(MlirOperation module, Entry whole) {
  const Operands members = fir_group(whole.item, ITEM_MEMBERS);
  if (members.count != 1 || !fir_is_used(whole.argument)) return false;
  MlirOperation data = fir_definition(members.items[0]);
  return item_is_described(data) && !*fir_attribute(data, "mapper_id") &&
         !*fir_attribute(whole.item, "mapper_id") && is_only_read(whole.argument) &&
         !entry_is_declare_target(module, whole);
}

static MlirValue word_at(MlirValue descriptor, size_t word) {
  return build(
      "fir.coordinate_of", "!fir.ref<i64>",
      OPERANDS(build_convert(descriptor, WORD_ARRAY), build_constant((int64_t)word, "i64")),
      "baseType = " WORD_ARRAY);
}

// FIR's own loads and stores would be said not to touch a descriptor.
static MlirValue load_untyped(MlirValue address, const char *type) {
  return build("llvm.load", type, OPERANDS(build_convert(address, "!llvm.ptr")), "");
}

static void store_untyped(MlirValue value, MlirValue address) {
  build("llvm.store", NULL, OPERANDS(value, build_convert(address, "!llvm.ptr")), "");
}

// An array that is not allocated may keep its bounds.
static void map_data_alone(MlirOperation data, MlirOperation target) {
  MlirValue base = build_convert(load_untyped(item_variable(data), "!llvm.ptr"), POINTER);
  item_empty_unless(data, build_is_present(base));
  fir_set_group(data, ITEM_VARIABLE, OPERANDS(base));
  fir_set_group(data, ITEM_POINTER, NO_OPERANDS);
  mlirValueSetType(mlirOperationGetResult(data, 0), fir_type(POINTER));
  mlirOperationMoveBefore(data, target);
}

// `private_maps` names items by their places, so the two old ones are used again.
static void pass_by_value(MlirOperation target, Entry whole, const char *type, size_t words) {
  const Entry data = entry_of(target, fir_group(whole.item, ITEM_MEMBERS).items[0]);
  MlirOperation start = mlirBlockGetFirstOperation(fir_body(target));
  build_before(start);
  MlirValue copy = build_variable(type);
  bool is_value = fir_type_is_descriptor(fir_type_of(whole.argument));
  MlirValue given = is_value ? build_load(copy) : build_convert(copy, fir_type_of(whole.argument));
  mlirValueReplaceAllUsesOfWith(whole.argument, given);

  for (size_t word = 0; word < words; word++) {
    build_before(target);
    if (!word) map_data_alone(data.item, target);
    MlirValue item = word ? item_build_value(word_at(item_variable(whole.item), word))
                          : mlirOperationGetResult(data.item, 0);
    size_t next = fir_group(target, TARGET_MAPS).count;
    MlirValue argument = entry_set(target,
                                   !word       ? whole.place
                                   : word == 1 ? data.place
                                               : next,
                                   item);
    build_before(fir_definition(given));
    store_untyped(word ? load_untyped(argument, "i64") : build_convert(argument, "!llvm.ptr"),
                  word_at(copy, word));
  }
  if (*fir_attribute(whole.item, PRIVATE_MARK)) item_set_map_type(data.item, "priv|to");
  mlirOperationDestroy(whole.item);
}

static void repair_target(MlirOperation module, MlirOperation target) {
  for (size_t place = 0, count = fir_group(target, TARGET_MAPS).count; place < count; place++) {
    const Entry whole = entry_at(target, place);
    const char *type = fir_type_inside(fir_type_of(item_variable(whole.item)));
    size_t words = words_in(type, *fir_attribute(whole.item, PRIVATE_MARK));
    if (words && fir_group(target, TARGET_MAPS).count + words <= MOST_ARGUMENTS &&
        can_be_passed(module, whole))
      pass_by_value(target, whole, type, words);
  }
}

void repair_descriptor_values(MlirOperation module) {
  const Operations targets = fir_find(module, "omp.target");
  FOR_EACH (target, &targets) repair_target(module, *target);
}
