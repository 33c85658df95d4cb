// Lets a DO CONCURRENT that becomes a kernel use an assumed-shape array with lower bounds. flang
// cannot declare one in a kernel, but it can a pointer, which has the bounds in its descriptor.
//
//   %x = hlfir.declare %argument(%shift)
//   fir.do_concurrent.loop { ... %x ... }
// becomes
//   %pointer => %x
//   fir.do_concurrent.loop { %own = fir.load %pointer; ... %own ... }
#include "flang/build.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_section.h"

static bool is_shifted(MlirOperation declaration) {
  const Operands shape = fir_group(declaration, DECLARED_SHAPE);
  return shape.count && fir_type_is(fir_type_of(shape.items[0]), "shift") &&
         fir_type_is(fir_type_of(mlirOperationGetResult(declaration, 0)), "box");
}

static MlirValue build_pointer_to(MlirOperation declaration) {
  MlirValue array = mlirOperationGetResult(declaration, 0);
  MlirValue shift = fir_group(declaration, DECLARED_SHAPE).items[0];
  const char *type = string_format("!fir.box<!fir.ptr<%s>>", fir_type_inside(fir_type_of(array)));
  MlirValue storage = build_variable(type);
  build_store(
      build("fir.rebox", type, OPERANDS(array, shift), "operandSegmentSizes = array<i32: 1, 1, 0>"),
      storage);
  return build_declaration(storage, fir_attribute(declaration, "uniq_name"), "pointer");
}

static void use_pointer(MlirOperation loop, MlirOperation user, intptr_t operand) {
  MlirValue array = mlirOperationGetOperand(user, operand);
  build_before(mlirOperationGetParentOperation(loop));
  MlirValue pointer = build_pointer_to(fir_definition(array));
  build_before(mlirBlockGetFirstOperation(fir_body(loop)));
  MlirValue own = build_convert(build_load(pointer), fir_type_of(array));
  fir_replace_inside(array, own, loop);
}

void repair_shifted_arrays(MlirOperation module) {
  if (!getenv(FORTRAN_CONCURRENT_VARIABLE)) return;
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) {
    const Operations users = fir_find(*loop, NULL);
    FOR_EACH (user, &users) {
      for (intptr_t i = 0; i < mlirOperationGetNumOperands(*user); i++) {
        MlirOperation origin = fir_definition(mlirOperationGetOperand(*user, i));
        if (fir_is(origin, "hlfir.declare") && !fir_is_inside(origin, *loop) && is_shifted(origin))
          use_pointer(*loop, *user, i);
      }
    }
  }
}
