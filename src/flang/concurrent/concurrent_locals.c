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
// work_arrays.c chooses the variables.
#include "flang/concurrent/concurrent_locals.h"

#include "base/text.h"
#include "flang/build.h"
#include "flang/concurrent/loops.h"

#include <ctype.h>
#include <string.h>

#define BYTES "!fir.ref<!fir.array<?xi8>>"

enum { MOST_ELEMENTS = 512 };

// A loop's kernel keeps its location, and the kernel's variables their names.
typedef struct {
  MlirLocation loop;
  const char *variable;
} Plan;

typedef VECTOR(Plan) Plans;

static Plans copies, shared_scalars;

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

static bool has_large_component(const char *type) {
  for (const char *part = type; (part = strstr(part + 1, "!fir.array<"));)
    if (count_elements(type) * count_elements(part) > MOST_ELEMENTS) return true;
  return false;
}

bool concurrent_can_copy(const char *address) {
  const char *type = fir_type_inside(address);
  return fir_type_is(address, "ref") && !strchr(type, '?') && !strstr(type, "!fir.box<") &&
         !strstr(type, "!fir.class<") && count_elements(type) <= MOST_ELEMENTS &&
         !has_large_component(type);
}

static void add_plan(Plans *plans, MlirOperation loop, MlirOperation variable) {
  const Plan plan = {mlirOperationGetLocation(loop), fir_attribute(variable, "uniq_name")};
  fir_require(VECTOR_PUSH(plans, plan));
}

void concurrent_plan_copy(MlirOperation loop, MlirOperation variable) {
  add_plan(&copies, loop, variable);
}

void concurrent_plan_sharing(MlirOperation loop, MlirOperation variable) {
  add_plan(&shared_scalars, loop, variable);
}

static bool is_planned(const Plans *plans, MlirOperation target, MlirOperation variable) {
  FOR_EACH (plan, plans) {
    if (mlirLocationEqual(plan->loop, mlirOperationGetLocation(target)) &&
        strcmp(plan->variable, fir_attribute(variable, "uniq_name")) == 0)
      return true;
  }
  return false;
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

static void repair_loop(MlirOperation target) {
  MlirOperation loop = fir_find(target, "omp.loop_nest").items[0];
  const Captures captures = concurrent_captures(target);
  FOR_EACH (captured, &captures) {
    if (is_planned(&copies, target, captured->declaration))
      give_own_copy(captured, loop);
    else if (is_planned(&shared_scalars, target, captured->declaration))
      concurrent_map(captured->item, "to|from");
  }
}

void repair_concurrent_locals(MlirOperation module) {
  const Operations targets = concurrent_loops(module);
  FOR_EACH (target, &targets) repair_loop(*target);
}
