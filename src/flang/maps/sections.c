// Gives an array's item the storage that the program names. flang multiplies the lengths of the
// dimensions, as though the elements had no gaps between them, and gets the offset of a section
// wrong when it has a subscript or three dimensions. So the runtime measures the section from the
// array's descriptor, and the item becomes a range of bytes.
//
//   omp.map.info var_ptr(%a, f32) bounds(%rows, %columns)
// becomes
//   fir.call @__ferry_fortran_measure(%descriptor, %section)
//   omp.map.info var_ptr(%a, i8) bounds(offset of %section, its size)
//
// An update of a section with gaps gets a second item, which the runtime copies row by row. Any
// other construct maps the gaps too. Where that could overwrite them, the program stops.
#include "flang/build.h"
#include "flang/items.h"
#include "wire/fortran_section.h"

#include <string.h>

static bool may_be_strided(MlirOperation item) {
  MlirValue descriptor = item_own_descriptor(item);
  if (mlirValueIsNull(descriptor)) return false;
  return !fir_type_is(fir_type_inside(fir_type_inside(fir_type_of(descriptor))), "heap");
}

static bool has_unknown_length(MlirOperation item) {
  const char *type = fir_type_of(item_variable(item));
  return strstr(type, ",?>") && !strstr(type, "!fir.type<");
}

static bool has_mapper(MlirOperation item) { return *fir_attribute(item, "mapper_id"); }

// flang takes the size of the declared type. So does a mapper, to count an array's elements.
static bool may_be_extended(MlirOperation item) {
  return item_is_polymorphic_scalar(item) || (item_is_polymorphic(item) && !has_mapper(item));
}

static bool may_be_wrong(MlirOperation item) {
  if (*fir_attribute(item, WHOLE_MARK)) return true;
  return may_be_strided(item) || item_has_any_rank(item) || has_unknown_length(item) ||
         may_be_extended(item) || (item_is_section(item) && fir_group(item, ITEM_BOUNDS).count > 1);
}

// flang finds the end of a derived type's mapped part from the type of its last such component.
static bool lies_in_parent(MlirOperation item) {
  if (item_is_described(item)) return false;
  EACH_USE (use, mlirOperationGetResult(item, 0))
    if (fir_is(mlirOpOperandGetOwner(use), "omp.map.info")) return true;
  return false;
}

// A kernel's own `tofrom` brings the gaps back as they were.
static bool may_span_gaps(MlirOperation construct, MlirOperation item) {
  if (has_mapper(item) || lies_in_parent(item)) return false;
  return !item_has(item, "from") || (item_has(item, "to") && fir_is(construct, "omp.target"));
}

// For a message about the item. One in flang's own mapper has only its type for a name.
static MlirValue build_name(MlirOperation construct, MlirOperation item) {
  const char *name = fir_attribute(item, "name"), *type = fir_attribute(item, "var_type");
  if (!*name && fir_type_is(type, "type")) {
    const char *own = strrchr(string_format("%.*s", (int)strcspn(type, "{>"), type), 'T');
    if (own) name = string_format("class(%s)", own + 1);
  }
  return build_string(fir_encode_place(construct, name));
}

static void refuse_extended_elements(MlirOperation construct, MlirOperation item) {
  build_call("__ferry_fortran_refuse_extension", NULL,
             OPERANDS(item_build_descriptor(item), build_size_of(fir_attribute(item, "var_type")),
                      build_name(construct, item)));
}

static void set_bytes(MlirOperation item, const ItemSection *section, MlirValue size) {
  item_set_bytes(item, item_build_field(section, offsetof(FortranSection, offset)), size);
}

// See TYPE_FLANG_SECTION in wire/map_type.h.
static void add_rows(MlirOperation update, MlirOperation item, const ItemSection *section) {
  const Operands condition = fir_group(update, STANDALONE_IF);
  MlirValue runs =
      condition.count ? build_convert(condition.items[0], "i32") : build_constant(1, "i32");
  MlirValue rows = build_call("__ferry_fortran_rows", POINTER,
                              OPERANDS(section->descriptor, section->section, runs));
  MlirValue added = item_build(rows, item_has(item, "to") ? "priv|to" : "priv|from");
  if (item_has(item, "present")) item_add_word(fir_definition(added), "present");
  if (item_has(item, "ompx_hold")) item_add_word(fir_definition(added), "ompx_hold");
  mlirOperationSetLocation(fir_definition(added), mlirOperationGetLocation(item));
  fir_add_to_group(update, STANDALONE_MAPS, added);
}

// That is neither a descriptor's own item, nor a scalar's whose size is certain.
static bool has_extent(MlirOperation item) {
  return fir_group(item, ITEM_BOUNDS).count || item_has_any_rank(item) || may_be_extended(item) ||
         (item_is_described(item) && has_unknown_length(item));
}

static void repair_item(MlirOperation construct, MlirOperation item) {
  ItemSection section;
  build_before(item);
  if (item_is_polymorphic(item) && !may_be_extended(item))
    refuse_extended_elements(construct, item);
  if (!has_extent(item) || !may_be_wrong(item) || !item_build_section(item, &section)) return;
  if (fir_is(construct, "omp.target_update") && !has_mapper(item)) {
    set_bytes(item, &section, item_build_field(&section, offsetof(FortranSection, solid_size)));
    build_before(construct);
    add_rows(construct, item, &section);
    return;
  }
  if (!may_span_gaps(construct, item))
    build_call("__ferry_fortran_refuse_gaps", NULL,
               OPERANDS(section.section, build_name(construct, item)));
  if (!lies_in_parent(item))
    set_bytes(item, &section, item_build_field(&section, offsetof(FortranSection, size)));
}

void repair_sections(MlirOperation module) {
  const MappedItems items = items_with_components(module);
  FOR_EACH (mapped, &items) repair_item(mapped->construct, mapped->item);
}
