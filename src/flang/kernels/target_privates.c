// Gives a `target` construct's firstprivate variable the value that the host has when it meets the
// construct. flang maps the variable, and so takes the device's value if it is already there. It
// also passes a character variable as though it were a number.
//
//   omp.map.info var_ptr(%z) map_clauses(to)   ->   map_clauses(priv, to)
//
// The same goes for a descriptor's data in descriptor_values.c, once the kernel makes its own copy:
//
//   omp.target map_entries(%a -> %b) private(@copy %a -> %c) { ... %c ... }
//   ->   omp.target map_entries(%a -> %b) { %c = @copy's code for %b; ... %c ... }
#include "base/text.h"
#include "flang/build.h"
#include "flang/kernels/entries.h"

#include <mlir-c/BuiltinAttributes.h>
#include <string.h>

static MlirAttribute attribute_of(MlirOperation target, const char *name) {
  return mlirOperationGetAttributeByName(target, mlirStringRefCreateFromCString(name));
}

// Puts a copy of one of a privatizer's regions before `place`. Returns what it yields, if anything.
static MlirValue copy_region(MlirOperation privatizer, int region, Operands arguments,
                             MlirOperation place) {
  MlirOperation copy = mlirOperationClone(privatizer);
  MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(copy, region));
  MlirValue result = arguments.items[arguments.count - 1];
  if (!mlirBlockIsNull(block)) {
    for (size_t i = 0; i < arguments.count; i++)
      mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(block, (intptr_t)i), arguments.items[i]);
    MlirOperation yield = mlirBlockGetTerminator(block);
    while (!mlirOperationEqual(mlirBlockGetFirstOperation(block), yield))
      mlirOperationMoveBefore(mlirBlockGetFirstOperation(block), place);
    if (mlirOperationGetNumOperands(yield)) result = mlirOperationGetOperand(yield, 0);
  }
  mlirOperationDestroy(copy);
  return result;
}

static MlirValue build_own_copy(MlirOperation target, MlirOperation privatizer,
                                MlirValue original) {
  MlirOperation start = mlirBlockGetFirstOperation(fir_body(target));
  build_before(start);
  const char *type = fir_attribute(privatizer, "type");
  // The code for a text of unknown length takes and yields values.
  if (fir_type_is(type, "boxchar")) original = build_load(original);
  MlirValue own = fir_type_is(type, "boxchar") ? original : build_variable(type);
  own = copy_region(privatizer, INIT_REGION, OPERANDS(original, own), start);
  own = copy_region(privatizer, COPY_REGION, OPERANDS(original, own), start);
  const Operations ends = fir_find(target, "omp.terminator");
  FOR_EACH (end, &ends) {
    if (mlirOperationEqual(mlirOperationGetParentOperation(*end), target))
      copy_region(privatizer, DEALLOC_REGION, OPERANDS(own), *end);
  }
  return own;
}

static void remove_private(MlirOperation target, size_t place) {
  const Operands old = fir_group(target, TARGET_PRIVATES);
  MlirAttribute names[old.count];
  int64_t entries[old.count];
  Operands kept = {0};
  for (size_t i = 0; i < old.count; i++) {
    if (i == place) continue;
    names[kept.count] = mlirArrayAttrGetElement(attribute_of(target, "private_syms"), (intptr_t)i);
    entries[kept.count] =
        mlirDenseI64ArrayGetElement(attribute_of(target, "private_maps"), (intptr_t)i);
    fir_require(VECTOR_PUSH(&kept, old.items[i]));
  }
  MlirContext context = mlirOperationGetContext(target);
  fir_set_group(target, TARGET_PRIVATES, kept);
  mlirOperationSetAttributeByName(target, mlirStringRefCreateFromCString("private_syms"),
                                  mlirArrayAttrGet(context, (intptr_t)kept.count, names));
  mlirOperationSetAttributeByName(target, mlirStringRefCreateFromCString("private_maps"),
                                  mlirDenseI64ArrayGet(context, (intptr_t)kept.count, entries));
}

static void copy_in_kernel(MlirOperation target, size_t place, MlirOperation privatizer,
                           Entry original) {
  intptr_t argument = entry_argument_place(target, fir_group(target, TARGET_MAPS).count + place);
  mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(fir_body(target), argument),
                                build_own_copy(target, privatizer, original.argument));
  mlirBlockEraseArgument(fir_body(target), (unsigned)argument);
  remove_private(target, place);
  fir_set_attribute(original.item, PRIVATE_MARK, "unit");
}

static bool has_allocatable_components(const char *type) {
  return strstr(fir_type_inside(type), "<!fir.heap<");
}

static bool describes_own_data(const char *type) {
  return fir_type_is(type, "boxchar") ||
         (fir_type_is(type, "box") && !fir_type_is(fir_type_inside(type), "ptr"));
}

// A copy that starts with no value reads only its original's descriptors, for their bounds. Those
// of an allocatable component's own components are not among the original's bytes.
static bool has_nested_descriptors(const char *type) {
  for (const char *part = type; (part = strstr(part + 1, "!fir.heap<"));) {
    const char *element = part + strlen("!fir.heap<");
    if (text_starts_with(element, "!fir.array<")) element += strlen("!fir.array<");
    if (text_starts_with(element + strspn(element, "?x"), "!fir.type<")) return true;
  }
  return strstr(type, "!fir.class<");
}

static void refuse_unmapped_components(MlirOperation target, MlirOperation item,
                                       MlirOperation privatizer) {
  const char *type = fir_attribute(item, "var_type");
  const Operands members = fir_group(item, ITEM_MEMBERS);
  bool is_copy =
      !mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(privatizer, COPY_REGION)));
  bool is_copied_data = is_copy && describes_own_data(type) && members.count == 1;
  if (!is_copy && !has_nested_descriptors(type)) return;
  if (!has_allocatable_components(type) || (members.count && !is_copied_data) ||
      *fir_attribute(is_copied_data ? fir_definition(members.items[0]) : item, "mapper_id"))
    return;
  fir_refuse(target,
             error_advise(error_new(ERROR_INVALID, "flang leaves the allocatable components "
                                                   "of a private variable on the host"),
                          "write `target` as a directive of its own, and give the clause to "
                          "the construct inside it"));
}

// A kernel gets no argument for a `declare target` variable, and so would read the device's.
static void map_copy_instead(MlirOperation target, Entry entry) {
  const Operands members = fir_group(entry.item, ITEM_MEMBERS);
  // Mapped components lie in the variable itself.
  if (members.count && fir_type_is(fir_attribute(entry.item, "var_type"), "type")) return;
  build_before(target);
  MlirValue copy = build_copy_of(item_variable(entry.item));
  FOR_EACH (member, &members) {
    MlirOperation data = fir_definition(*member);
    MlirOperation base = fir_definition(fir_group(data, ITEM_POINTER).items[0]);
    fir_set_group(data, ITEM_POINTER,
                  OPERANDS(mlirOperationGetResult(build_clone(base, OPERANDS(copy)), 0)));
    fir_set_group(data, ITEM_VARIABLE, OPERANDS(copy));
    mlirOperationMoveBefore(data, target);
  }
  fir_set_group(entry.item, ITEM_VARIABLE, OPERANDS(copy));
  mlirOperationMoveBefore(entry.item, target);
}

// A pointer's target and a derived type's allocated parts have to be mapped.
static void repair_private(MlirOperation module, MlirOperation target, size_t place, Entry entry) {
  const char *type = fir_attribute(entry.item, "var_type");
  if (entry_is_declare_target(module, entry)) map_copy_instead(target, entry);
  if (entry_is_copied(entry)) return;
  MlirOperation privatizer = fir_symbols_in(module, target, "private_syms").items[place];
  refuse_unmapped_components(target, entry.item, privatizer);
  // Only a construct that waits is sure to have read the host's value.
  fir_remove_attribute(target, "nowait");
  if (has_allocatable_components(type) || *fir_attribute(entry.item, "mapper_id")) return;
  if (!fir_group(entry.item, ITEM_MEMBERS).count)
    item_set_map_type(entry.item, "priv|to");
  else if (describes_own_data(type) &&
           strcmp(fir_type_inside(fir_type_of(entry.argument)), type) == 0)
    copy_in_kernel(target, place, privatizer, entry);
}

static void pass_characters_by_address(MlirOperation target) {
  for (size_t place = 0; place < fir_group(target, TARGET_MAPS).count; place++) {
    const Entry entry = entry_at(target, place);
    if (!entry_is_copied(entry) || !fir_type_is(fir_attribute(entry.item, "var_type"), "char"))
      continue;
    fir_set_attribute(entry.item, "map_capture_type", "#omp<variable_capture_kind(ByRef)>");
    item_set_map_type(entry.item, "priv|to");
  }
}

void repair_target_privates(MlirOperation module) {
  const Operations targets = fir_find(module, "omp.target");
  FOR_EACH (target, &targets) {
    pass_characters_by_address(*target);
    if (mlirAttributeIsNull(attribute_of(*target, "private_maps"))) continue;
    for (size_t place = fir_group(*target, TARGET_PRIVATES).count; place-- > 0;) {
      int64_t entry =
          mlirDenseI64ArrayGetElement(attribute_of(*target, "private_maps"), (intptr_t)place);
      if (entry >= 0) repair_private(module, *target, place, entry_at(*target, (size_t)entry));
    }
  }
}
