// Gives a kernel the device's own copy of a `declare target` scalar from another file's module. A
// module file does not record that directive, so flang makes the variable firstprivate. The link
// settles it: the file that declares the variable overrides a pointer that is otherwise null.
//
//   omp.target map_entries(%x -> %copy) { ... %copy ... }
// becomes
//   fir.global weak @__ferry_home_of_x = null          and in the module's file: = @x
//   omp.target map_entries(%x -> %copy) { %own = @__ferry_home_of_x ?: %copy; ... %own ... }
#include "flang/build.h"
#include "flang/kernels/entries.h"
#include "wire/fortran_section.h"

#define HOME "!fir.ptr<i8>"

static const char *name_of_home(MlirOperation global) {
  return string_format(FORTRAN_HOME_PREFIX "%s", fir_attribute(global, "sym_name"));
}

// `value` is the text of an operation that gives an address, up to its type.
static void define_home(MlirOperation global, const char *linkage, const char *value) {
  const char *name = name_of_home(global), *type = fir_attribute(global, "type");
  build_define(name, string_format("fir.global %s @%s constant : " HOME " {\n"
                                   "  %%0 = %s !fir.ref<%s>\n"
                                   "  %%1 = fir.convert %%0 : (!fir.ref<%s>) -> " HOME "\n"
                                   "  fir.has_value %%1 : " HOME "\n"
                                   "}",
                                   linkage, name, value, type, type));
}

static void publish(MlirOperation global) {
  if (!*fir_attribute(global, "omp.declare_target") ||
      fir_attribute_has(global, "omp.declare_target", "link") || !fir_is_defined_here(global) ||
      *fir_attribute(global, "linkName") || !fir_type_is_scalar(fir_attribute(global, "type")))
    return;
  build_before(global);
  define_home(global, "",
              string_format("fir.address_of(@%s) :", fir_attribute(global, "sym_name")));
}

static void use_home(MlirOperation target, Entry entry, MlirOperation global) {
  const char *type = fir_type_of(entry.argument);
  MlirOperation start = mlirBlockGetFirstOperation(fir_body(target));
  build_before(start);
  define_home(global, "weak", "fir.zero_bits");
  MlirValue pointer = build("fir.address_of", "!fir.ref<" HOME ">", NO_OPERANDS,
                            string_format("symbol = @%s", name_of_home(global)));
  MlirValue home = build_convert(build_load(pointer), type);
  MlirValue own = build_select(build_is_present(home), home, home);
  mlirValueReplaceAllUsesOfWith(entry.argument, own);
  mlirOperationSetOperand(fir_definition(own), 2, entry.argument);
}

void repair_module_scalars(MlirOperation module) {
  const Operations globals = fir_find(module, "fir.global"),
                   targets = fir_find(module, "omp.target");
  FOR_EACH (global, &globals) publish(*global);
  FOR_EACH (target, &targets) {
    for (size_t place = 0; place < fir_group(*target, TARGET_MAPS).count; place++) {
      const Entry entry = entry_at(*target, place);
      if (!item_has(entry.item, "implicit") || item_has(entry.item, "from")) continue;
      MlirOperation global = fir_global_of(module, item_variable(entry.item));
      if (!mlirOperationIsNull(global) && !fir_is_defined_here(global) &&
          fir_type_is_scalar(fir_attribute(global, "type")))
        use_home(*target, entry, global);
    }
  }
}
