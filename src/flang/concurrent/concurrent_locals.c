// Gives each thread of a DO CONCURRENT loop its own copy of a variable that the iterations set, and
// that has no LOCAL or REDUCE. Fortran lets every iteration use such a variable for itself, or one
// iteration set it for what follows the loop. flang shares it, and never copies a scalar back.
// A thread's copy starts with the variable's value, and the bytes that it has changed go back at
// the end, which serves both uses.
//
//   omp.parallel { omp.distribute { ... hlfir.assign %x to %t ... } }
// becomes
//   omp.parallel {
//     %own = %first = %t
//     omp.distribute { ... hlfir.assign %x to %own ... }
//     the bytes of %t = those of %own, where they differ from %first
//   }
//
// A variable that is too large for that, or has no constant size, is refused.
#include "base/text.h"
#include "flang/build.h"
#include "flang/concurrent/accesses.h"
#include "flang/concurrent/loops.h"

#include <ctype.h>
#include <string.h>

#define BYTES "!fir.ref<!fir.array<?xi8>>"

enum { MOST_ELEMENTS = 512 };

static const char merge_bytes[] =
    "func.func private @ferry.merge_bytes(%to: " BYTES ", %now: " BYTES ", %first: " BYTES
    ", %size: index) attributes {llvm.linkage = #llvm.linkage<internal>} {\n"
    "  %zero = arith.constant 0 : index\n"
    "  %one = arith.constant 1 : index\n"
    "  %last = arith.subi %size, %one : index\n"
    "  fir.do_loop %i = %zero to %last step %one {\n"
    "    %now_at = fir.coordinate_of %now, %i : (" BYTES ", index) -> !fir.ref<i8>\n"
    "    %first_at = fir.coordinate_of %first, %i : (" BYTES ", index) -> !fir.ref<i8>\n"
    "    %new = fir.load %now_at : !fir.ref<i8>\n"
    "    %old = fir.load %first_at : !fir.ref<i8>\n"
    "    %differs = arith.cmpi ne, %new, %old : i8\n"
    "    fir.if %differs {\n"
    "      %to_at = fir.coordinate_of %to, %i : (" BYTES ", index) -> !fir.ref<i8>\n"
    "      fir.store %new to %to_at : !fir.ref<i8>\n"
    "    }\n"
    "  }\n"
    "  return\n"
    "}";

// Of a type such as !fir.array<3x4xf32>. Any other has one.
static uint64_t count_elements(const char *type) {
  static const char start[] = "!fir.array<";
  if (!text_starts_with(type, start)) return 1;
  uint64_t count = 1;
  for (char *rest = (char *)type + strlen(start); isdigit((unsigned char)*rest); rest++)
    count *= strtoull(rest, &rest, 10);
  return count;
}

static bool can_be_copied(const char *address) {
  const char *type = fir_type_inside(address);
  return fir_type_is(address, "ref") && !strchr(type, '?') && !strstr(type, "!fir.box<") &&
         !strstr(type, "!fir.class<") && count_elements(type) <= MOST_ELEMENTS;
}

static bool has_large_component(const char *type) {
  for (const char *part = type; (part = strstr(part + 1, "!fir.array<"));)
    if (count_elements(type) * count_elements(part) > MOST_ELEMENTS) return true;
  return false;
}

// A copy is right whatever the subscripts are, so a small variable gets one in case of doubt.
static bool may_be_work_array(MlirOperation declaration, MlirOperation loop, const char *type) {
  const Accesses accesses = accesses_that_may_meet(declaration, loop);
  return (accesses.is_passed || (accesses.writes && accesses.reads)) && !has_large_component(type);
}

static void give_own_copy(const Captured *captured, MlirOperation loop) {
  MlirValue shared = mlirOperationGetOperand(captured->declaration, 0);
  const char *type = fir_type_inside(fir_type_of(shared));
  MlirOperation distribute = fir_enclosing(loop, "omp.distribute");
  build_before(distribute);
  MlirValue first = build_copy_of(shared), own = build_copy_of(first);
  fir_redirect_inside(captured->declaration, build_clone(captured->declaration, OPERANDS(own)),
                      loop);

  build_before(mlirOperationGetNextInBlock(distribute));
  build_define("ferry.merge_bytes", merge_bytes);
  build_call("ferry.merge_bytes", NULL,
             OPERANDS(build_convert(shared, BYTES), build_convert(own, BYTES),
                      build_convert(first, BYTES), build_size_of(type)));
  concurrent_map(captured->item, "to|from");
}

static _Noreturn void refuse(const Captured *captured, MlirOperation loop) {
  const char *name = strrchr(fir_attribute(captured->item, "name"), 'E') + 1;
  fir_refuse(loop, error_advise(error_new(ERROR_INVALID,
                                          "the iterations of this DO CONCURRENT would all set and "
                                          "read the same elements of '%s'",
                                          name),
                                "add `local(%s)`, or else set them outside the loop", name));
}

static void repair_loop(MlirOperation target) {
  MlirOperation loop = fir_find(target, "omp.loop_nest").items[0];
  const Operands varying = accesses_varying_values(loop);
  const Captures captures = concurrent_captures(target);
  FOR_EACH (captured, &captures) {
    const Accesses alike = accesses_of(captured->declaration, loop, &varying);
    const char *address = fir_type_of(mlirOperationGetOperand(captured->declaration, 0));
    if (!can_be_copied(address)) {
      if (alike.writes && (alike.reads || alike.is_passed)) refuse(captured, loop);
    } else if (alike.writes || alike.is_passed ||
               may_be_work_array(captured->declaration, loop, fir_type_inside(address))) {
      give_own_copy(captured, loop);
    }
  }
}

void repair_concurrent_locals(MlirOperation module) {
  const Operations targets = concurrent_loops(module);
  FOR_EACH (target, &targets) repair_loop(*target);
}
