#include "flang/maps/attachments.h"

#include "base/text.h"
#include "flang/build.h"
#include "flang/kernels/entries.h"

// The attribute of an item that had an attachment. It holds that one's map type.
#define ATTACHED_MARK "ferry.attached"

static void rename_attribute(MlirOperation item, const char *old, const char *new) {
  mlirOperationSetAttributeByName(
      item, mlirStringRefCreateFromCString(new),
      mlirOperationGetAttributeByName(item, mlirStringRefCreateFromCString(old)));
  fir_remove_attribute(item, old);
}

static const char *own_type_attribute(MlirOperation item) {
  return item_is_described(item) ? "var_ptr_ptr_type" : "var_ptr_type";
}

// With `ref_ptr` a descriptor is mapped without its data.
static bool is_attached_by(MlirOperation item, MlirOperation attachment) {
  if (item_has(item, "attach") || !mlirValueEqual(item_variable(item), item_variable(attachment)))
    return false;
  if (!item_is_described(item))
    return item_has(item, "ref_ptr") && !item_has(attachment, "ref_ptee");
  return mlirValueEqual(*fir_group(item, ITEM_POINTER).items,
                        *fir_group(attachment, ITEM_POINTER).items);
}

// Fortran may point a mapped descriptor at other mapped data, where neither is new to the device.
// So unless the program has chosen `ref_ptr` or `ref_ptee`, the address is always set.
static void fold_into(MlirOperation item, MlirOperation attachment) {
  if (item_has(attachment, "ref_ptr") && item_has(attachment, "ref_ptee"))
    item_add_word(attachment, "always");
  fir_set_attribute(item, ATTACHED_MARK, fir_attribute(attachment, "map_type"));
}

// One that belongs to no mapped item is for `use_device_addr`, where nothing reads it.
static void fold_attachments(MlirOperation construct, unsigned group) {
  const Operands items = fir_group(construct, group);
  Operands kept = {0};
  Operations attachments = {0};
  FOR_EACH (value, &items) {
    MlirOperation item = fir_definition(*value);
    if (!item_has(item, "attach")) {
      fir_require(VECTOR_PUSH(&kept, *value));
      continue;
    }
    FOR_EACH (other, &items) {
      if (is_attached_by(fir_definition(*other), item)) fold_into(fir_definition(*other), item);
    }
    if (fir_is(construct, "omp.target"))
      mlirBlockEraseArgument(fir_body(construct),
                             (unsigned)entry_argument_place(construct, kept.count));
    fir_require(VECTOR_PUSH(&attachments, item));
  }
  fir_set_group(construct, group, kept);
  FOR_EACH (attachment, &attachments) mlirOperationDestroy(*attachment);
}

// The types are set afterwards. Of a descriptor that is mapped alone, any byte of data will do.
static MlirValue build_attachment(MlirOperation item) {
  MlirOperation attachment = build_clone(item, NO_OPERANDS);
  rename_attribute(attachment, ATTACHED_MARK, "map_type");
  fir_set_group(attachment, ITEM_MEMBERS, NO_OPERANDS);
  fir_remove_attribute(attachment, "members_index");
  item_remove_mapper(attachment);
  if (!item_is_described(item)) {
    build_before(attachment);
    const char *data = fir_type_behind(fir_type_of(item_variable(item)));
    fir_add_to_group(attachment, ITEM_POINTER,
                     build("fir.box_offset", string_format("!fir.llvm_ptr<!fir.ref<%s>>", data),
                           OPERANDS(item_variable(item)), "field = 0 : i32"));
    fir_set_attribute(attachment, "var_type", "i8");
  }
  return mlirOperationGetResult(attachment, 0);
}

// A repair may have parted the data from its descriptor.
static bool needs_attachment(MlirOperation item) {
  return *fir_attribute(item, ATTACHED_MARK) &&
         fir_attribute_has(item, ATTACHED_MARK, "ref_ptee") == item_is_described(item);
}

// Only a construct that maps has anything to attach.
static void unfold_attachments(MlirOperation construct, unsigned group) {
  if (fir_is(construct, "omp.target_update") || fir_is(construct, "omp.target_exit_data")) return;
  const Operands items = fir_group(construct, group);
  FOR_EACH (value, &items) {
    if (!needs_attachment(fir_definition(*value))) continue;
    build_before(construct);
    MlirValue attachment = build_attachment(fir_definition(*value));
    if (fir_is(construct, "omp.target"))
      entry_set(construct, fir_group(construct, group).count, attachment);
    else
      fir_add_to_group(construct, group, attachment);
  }
}

static void for_each_list(MlirOperation module, void change(MlirOperation, unsigned)) {
  const Operations all = fir_find(module, NULL);
  FOR_EACH (operation, &all) {
    unsigned group = 0;
    if (fir_is(*operation, "omp.declare_mapper.info") || items_find_group(*operation, &group))
      change(*operation, group);
  }
}

void attachments_fold(MlirOperation module) {
  for_each_list(module, fold_attachments);
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) rename_attribute(*item, own_type_attribute(*item), "var_type");
}

void attachments_unfold(MlirOperation module) {
  for_each_list(module, unfold_attachments);
  const Operations items = fir_find(module, "omp.map.info");
  FOR_EACH (item, &items) {
    fir_remove_attribute(*item, ATTACHED_MARK);
    rename_attribute(*item, "var_type", own_type_attribute(*item));
    if (item_is_described(*item))
      fir_set_attribute(*item, "var_ptr_type", fir_type_inside(fir_type_of(item_variable(*item))));
  }
}
