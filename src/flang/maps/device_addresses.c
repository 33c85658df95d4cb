// Carries out use_device_addr and use_device_ptr. flang's code takes the device address of an
// array's data for that of a descriptor, and looks up where a C_PTR is kept instead of what it
// holds. So the clauses go, and the region starts by asking the runtime. It gets its own copy of a
// descriptor or a C_PTR, with the device's address in it.
//
//   omp.target_data use_device_addr(%a -> %inner) { ... %inner ... }
// becomes
//   omp.target_data if(%false) {
//     %copy = the descriptor at %a
//     base of %copy = fir.call @__ferry_fortran_device_address(base of %copy, ...)
//     ... %copy ...
//   }
#include "flang/build.h"
#include "flang/items.h"
#include "wire/fortran_section.h"

#include <string.h>

enum { INITIAL_DEVICE = -1 };

// The bytes, from an item's base, of which some are mapped.
typedef struct {
  MlirValue offset, size;
} Span;

static Span first_byte(void) {
  return (Span){build_constant(0, "index"), build_constant(1, "index")};
}

static Span span_of(MlirOperation item) {
  ItemSection section;
  if (!item_build_section(item, &section)) return first_byte();
  return (Span){item_build_field(&section, offsetof(FortranSection, offset)),
                item_build_field(&section, offsetof(FortranSection, size))};
}

static MlirValue translate(MlirValue base, Span span, MlirValue device) {
  return build_call("__ferry_fortran_device_address", POINTER,
                    OPERANDS(build_convert(base, POINTER), span.offset, span.size, device));
}

// `holder` is a descriptor or a C_PTR, which both start with their address. LLVM's own load and
// store reach it, because flang would tell the optimizer that FIR's touch no descriptor.
static void translate_in_place(MlirValue holder, Span span, MlirValue device) {
  MlirValue slot = build_convert(holder, "!llvm.ptr");
  MlirValue host = build("llvm.load", "!llvm.ptr", OPERANDS(slot), "");
  MlirValue there = build_convert(translate(host, span, device), "!llvm.ptr");
  build("llvm.store", NULL, OPERANDS(there, slot), "");
}

static MlirValue copy_of_value(MlirValue original) {
  MlirValue copy = build_variable(fir_type_inside(fir_type_of(original)));
  build_store(build_load(build_select(build_is_present(original), original, copy)), copy);
  return copy;
}

static bool holds_address(MlirValue variable, bool is_pointer_clause) {
  const char *type = fir_type_inside(fir_type_of(variable));
  return fir_type_is(type, "boxchar") ||
         (is_pointer_clause && fir_type_is(type, "type") && strstr(type, "__builtin_c_ptr{"));
}

static MlirOperation data_of(MlirOperation item) {
  const Operands members = fir_group(item, ITEM_MEMBERS);
  FOR_EACH (member, &members) {
    MlirOperation data = fir_definition(*member);
    if (mlirValueEqual(item_variable(data), item_variable(item))) return data;
  }
  return item;
}

// What takes the place of the region's argument, which has the type `type`.
static MlirValue device_variable(MlirOperation item, const char *type, bool is_pointer_clause,
                                 MlirValue device) {
  MlirValue descriptor = item_own_descriptor(item);
  bool has_descriptor = !mlirValueIsNull(descriptor);
  MlirValue original = has_descriptor ? descriptor : item_variable(item);
  Span span = span_of(data_of(item));
  if (!has_descriptor && !holds_address(original, is_pointer_clause))
    return build_convert(translate(original, span, device), type);
  MlirValue copy = has_descriptor ? item_build_descriptor_copy(original) : copy_of_value(original);
  translate_in_place(copy, span, device);
  if (!fir_type_is(type, "ref")) copy = build_load(copy);
  return build_select(build_is_present(original), build_convert(copy, type),
                      build("fir.absent", type, NO_OPERANDS, ""));
}

static MlirValue device_of(MlirOperation region) {
  MlirValue device = build_convert(fir_group(region, DATA_DEVICE).items[0], "i32");
  const Operands condition = fir_group(region, DATA_IF);
  if (!condition.count) return device;
  return build_select(condition.items[0], device, build_constant(INITIAL_DEVICE, "i32"));
}

// flang also maps its own copy of a descriptor, which nothing needs now.
static void drop_copy_from_maps(MlirOperation region, MlirValue copy) {
  const Operands maps = fir_group(region, DATA_MAPS);
  Operands kept = {0};
  FOR_EACH (map, &maps) {
    MlirOperation item = fir_definition(*map);
    if (!mlirValueEqual(item_variable(item), copy) || item_is_described(item) ||
        fir_group(item, ITEM_MEMBERS).count)
      fir_require(VECTOR_PUSH(&kept, *map));
  }
  fir_set_group(region, DATA_MAPS, kept);
}

// The region's arguments are those of the two clauses, in this order.
static void replace_clause(MlirOperation region, unsigned clause, MlirValue device) {
  const Operands items = fir_group(region, clause);
  FOR_EACH (item, &items) {
    MlirValue argument = mlirBlockGetArgument(fir_body(region), 0);
    if (fir_is_used(argument))
      mlirValueReplaceAllUsesOfWith(argument,
                                    device_variable(fir_definition(*item), fir_type_of(argument),
                                                    clause == DATA_USE_POINTERS, device));
    mlirBlockEraseArgument(fir_body(region), 0);
    MlirValue variable = item_variable(fir_definition(*item));
    if (item_is_described(fir_definition(*item)) && fir_is(fir_definition(variable), "fir.alloca"))
      drop_copy_from_maps(region, variable);
  }
  fir_set_group(region, clause, NO_OPERANDS);
  // With them goes the code for their bounds, which would read an absent argument's descriptor.
  FOR_EACH (item, &items) {
    if (!fir_is_used(*item)) mlirOperationDestroy(fir_definition(*item));
  }
}

// The construct needs an item, though it has nothing to do.
static void make_idle(MlirOperation region) {
  build_before(region);
  fir_add_to_group(region, DATA_MAPS, item_build(build_variable("i8"), "storage"));
  fir_set_group(region, DATA_IF, OPERANDS(build_constant(0, "i1")));
}

void repair_device_addresses(MlirOperation module) {
  const Operations regions = fir_find(module, "omp.target_data");
  FOR_EACH (region, &regions) {
    if (!mlirBlockGetNumArguments(fir_body(*region))) continue;
    build_before(mlirBlockGetFirstOperation(fir_body(*region)));
    MlirValue device = device_of(*region);
    replace_clause(*region, DATA_USE_ADDRESSES, device);
    replace_clause(*region, DATA_USE_POINTERS, device);
    if (!fir_group(*region, DATA_MAPS).count) make_idle(*region);
  }
}
