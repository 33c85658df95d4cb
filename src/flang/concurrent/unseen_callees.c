// Stops a DO CONCURRENT whose callee in another file uses a variable that is not `declare target`.
// No one compilation can tell: a module file records neither that directive nor what a procedure
// uses. So each file leaves notes, which the runtime reads before the loop's first launch. See
// wire/fortran_concurrent.h.
//
//   omp.target { fir.call @weight(%i) }
// is preceded by
//   fir.call @__ferry_fortran_refuse_stale(the notes of all files, "weight")
#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/analysis/special_callees.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_concurrent.h"

#include <string.h>

typedef VECTOR(const char *) Names;
typedef VECTOR(char) Notes;

static void add_once(Names *names, const char *name) {
  FOR_EACH (each, names) {
    if (strcmp(*each, name) == 0) return;
  }
  fir_require(VECTOR_PUSH(names, name));
}

// Only a pure procedure can be called from such a loop. Fortran's library has no attributes.
static void add_callees(MlirOperation code, Names *callees) {
  const Operations calls = fir_find(code, "fir.call");
  FOR_EACH (call, &calls) {
    const char *callee = fir_attribute(*call, "callee");
    if (!*callee)
      add_once(callees, FORTRAN_ANY_CALLEE);
    else if (*fir_attribute(*call, "procedure_attrs"))
      add_once(callees, callee + strlen("@"));
  }
  if (fir_find(code, "fir.dispatch").count) add_once(callees, FORTRAN_ANY_CALLEE);
}

static void add_special_callees(MlirOperation code, Names *callees) {
  const SpecialCallees special = special_callees_of(code);
  FOR_EACH (address, &special.addresses)
    add_once(callees, fir_attribute(*address, "symbol") + strlen("@"));
  if (special.has_unknown) add_once(callees, FORTRAN_SPECIAL_CALLEE);
}

static void add_note(Notes *notes, const char *user, const char *used, const char *place) {
  const char *const strings[] = {user, used, place};
  for (size_t i = 0; i < COUNT_OF(strings); i++)
    for (size_t at = 0, size = strlen(strings[i]) + 1; at < size; at++)
      fir_require(VECTOR_PUSH(notes, strings[i][at]));
}

static void note_procedure(Notes *notes, MlirOperation function) {
  const char *name = fir_attribute(function, "sym_name");
  Names callees = {0};
  add_callees(function, &callees);
  add_special_callees(function, &callees);
  FOR_EACH (callee, &callees) add_note(notes, name, *callee, "");
  const Operations variables = callees_outer_variables(function, &(Operations){0});
  FOR_EACH (variable, &variables) {
    MlirOperation global = variable_global(*variable);
    if (!mlirOperationIsNull(global))
      add_note(notes, name, fir_attribute(global, "sym_name"),
               fir_encode_place(function, variable_name(*variable)));
  }
}

// passes/flang_host/kept_notes.c puts them in their section.
static void leave_notes(MlirOperation module, const Operations *functions) {
  Notes notes = {0};
  FOR_EACH (function, functions) {
    if (is_for_devices(*function) && fir_attribute_has(*function, "fir.proc_attrs", "pure"))
      note_procedure(&notes, *function);
  }
  const Operations globals = fir_find(module, "fir.global");
  FOR_EACH (global, &globals) {
    if (*fir_attribute(*global, "omp.declare_target") && fir_is_defined_here(*global))
      add_note(&notes, "", fir_attribute(*global, "sym_name"), "");
  }
  const Operations special = special_callees_in_file(module);
  FOR_EACH (address, &special) {
    const char *name = fir_attribute(*address, "symbol") + strlen("@");
    add_note(&notes, FORTRAN_SPECIAL_CALLEE, name, "");
  }
  if (!notes.count) return;
  build_before(mlirBlockGetFirstOperation(fir_body(module)));
  build_bytes(FORTRAN_NOTES_SECTION, notes.items, notes.count);
}

// The linker defines it, unless there are no notes at all.
static MlirValue build_end_of_notes(const char *name) {
  build_define(name, string_format("llvm.mlir.global extern_weak hidden @%s() : i8", name));
  return build_address_of(name);
}

// callee_variables.c has seen to the procedures of this file that are called by name.
static Names unseen_callees_of(MlirOperation loop, const Operations *functions) {
  Operations reached = {0};
  Names callees = {0}, unseen = {0};
  fir_require(VECTOR_PUSH(&reached, loop));
  callees_add(&reached, functions);
  FOR_EACH (code, &reached) {
    add_callees(*code, &callees);
    add_special_callees(*code, &unseen);
  }
  FOR_EACH (callee, &callees) {
    MlirOperation function = fir_named(functions, *callee);
    if (mlirOperationIsNull(function) || mlirBlockIsNull(fir_body(function)))
      add_once(&unseen, *callee);
  }
  return unseen;
}

static void check_before(MlirOperation loop, const Operations *functions) {
  const Names callees = unseen_callees_of(loop, functions);
  build_before(loop);
  FOR_EACH (callee, &callees) {
    build_call("__ferry_fortran_refuse_stale", NULL,
               OPERANDS(build_end_of_notes("__start_" FORTRAN_NOTES_SECTION),
                        build_end_of_notes("__stop_" FORTRAN_NOTES_SECTION), build_string(*callee),
                        build_call("omp_get_default_device", "i32", NO_OPERANDS),
                        build_string(fir_encode_place(loop, "loop")), build_flag()));
  }
}

void repair_unseen_callees(MlirOperation module) {
  const Operations functions = fir_find(module, "func.func"), loops = concurrent_loops(module);
  leave_notes(module, &functions);
  FOR_EACH (loop, &loops) check_before(*loop, &functions);
}
