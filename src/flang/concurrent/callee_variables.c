// Lets a procedure that a DO CONCURRENT calls use the variables of a module, a COMMON block or its
// host. The device's copies of those do not follow the host's. So the loop calls a copy of the
// procedure that takes them as arguments, and they are mapped as all that the loop names is.
//
//   fir.do_concurrent.loop { fir.call @f(%i) }
//   func.func @f(%i) { hlfir.declare (fir.address_of @gravity) }
// becomes
//   fir.do_concurrent.loop { fir.call @f.ferry1(%i, %gravity) }
//   func.func @f.ferry1(%i, %gravity) { hlfir.declare %gravity }
//
// Where the call cannot be seen, as from another file, the build stops.
#include "base/text.h"
#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_concurrent.h"

#include <string.h>

typedef struct {
  MlirOperation original, copy; // there is no copy if there are no variables
  Operations variables;
  intptr_t first_added; // among the arguments
} Callee;

static Operations functions; // as flang made them
static VECTOR(Callee) callees;

static Callee callee_for(MlirOperation function);

static _Noreturn void refuse(MlirOperation at, MlirOperation variable) {
  const char *name = variable_name(variable);
  Error *error = error_new(ERROR_INVALID,
                           "a procedure that a kernel may call uses '%s', whose "
                           "value the device would not have",
                           name);
  if (mlirOperationIsNull(variable_global(variable)))
    fir_refuse(at, error_advise(error, "pass it as an argument"));
  fir_refuse(at, error_advise(error, FORTRAN_STALE_REMEDY, name, name));
}

// The caller's own declaration, or else a new one before `user`, which is a loop or a call.
static MlirValue address_for(MlirOperation variable, MlirOperation user) {
  MlirOperation caller = fir_enclosing(user, "func.func");
  const Operations declarations = fir_find(caller, "hlfir.declare");
  FOR_EACH (each, &declarations) {
    MlirBlock block = mlirOperationGetBlock(*each);
    bool is_visible =
        mlirBlockEqual(block, fir_body(caller)) || !mlirOperationIsNull(fir_holder_in(block, user));
    if (is_visible && variables_are_same(*each, variable) && fir_comes_before(*each, user))
      return mlirOperationGetResult(*each, 1);
  }
  if (mlirOperationIsNull(variable_global(variable))) refuse(user, variable);
  build_before(user);
  return mlirOperationGetResult(build_clone_with_operands(variable), 1);
}

// Null unless the copy takes that variable.
static MlirValue argument_for(const Callee *callee, MlirOperation variable) {
  for (size_t i = 0; i < callee->variables.count; i++)
    if (variables_are_same(callee->variables.items[i], variable))
      return mlirBlockGetArgument(fir_body(callee->copy), callee->first_added + (intptr_t)i);
  return (MlirValue){0};
}

// A host's array of assumed shape or unknown size comes to its procedures in another type.
static MlirValue build_as_declared(MlirValue address, MlirOperation variable) {
  const char *type = fir_type_of(mlirOperationGetOperand(variable, 0));
  if (strcmp(type, fir_type_of(address)) == 0) return address;
  if (fir_type_is_descriptor(fir_type_of(address)) && !fir_type_is_descriptor(type))
    return build("fir.box_addr", type, OPERANDS(address), "");
  if (fir_type_is_descriptor(fir_type_of(address)) != fir_type_is_descriptor(type))
    refuse(variable, variable);
  return build_convert(address, type);
}

// `code` is a fir.do_concurrent, or the copy of `caller`.
static void redirect(MlirOperation call, MlirOperation code, const Callee *caller) {
  MlirOperation function = callee_of(call, &functions);
  if (mlirOperationIsNull(function)) return;
  const Callee callee = callee_for(function);
  if (!callee.variables.count) return;
  Operands arguments = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(call); i++)
    fir_require(VECTOR_PUSH(&arguments, mlirOperationGetOperand(call, i)));
  FOR_EACH (variable, &callee.variables) {
    MlirValue address = caller ? argument_for(caller, *variable) : (MlirValue){0};
    if (mlirValueIsNull(address)) address = address_for(*variable, caller ? call : code);
    build_before(call);
    fir_require(VECTOR_PUSH(&arguments, build_as_declared(address, *variable)));
  }
  mlirOperationSetOperands(call, (intptr_t)arguments.count, arguments.items);
  fir_set_attribute(call, "callee",
                    string_format("@\"%s\"", fir_attribute(callee.copy, "sym_name")));
}

static void use_arguments(const Callee *callee) {
  const Operations declarations = fir_find(callee->copy, "hlfir.declare");
  FOR_EACH (each, &declarations) {
    MlirValue argument = argument_for(callee, *each);
    if (!mlirValueIsNull(argument)) mlirOperationSetOperand(*each, 0, argument);
  }
  const Operations calls = fir_find(callee->copy, "fir.call");
  FOR_EACH (call, &calls) redirect(*call, callee->copy, callee);
}

static Callee callee_for(MlirOperation function) {
  FOR_EACH (known, &callees) {
    if (mlirOperationEqual(known->original, function)) return *known;
  }
  Callee callee = {function, .variables = callees_outer_variables(function, &functions)};
  if (callee.variables.count) {
    callee.first_added = mlirBlockGetNumArguments(fir_body(function));
    callee.copy = build_private_copy(function, string_format("%s" CALLEE_MARK "%td",
                                                             fir_attribute(function, "sym_name"),
                                                             callee.first_added));
    FOR_EACH (variable, &callee.variables)
      fir_add_parameter(callee.copy, mlirValueGetType(mlirOperationGetOperand(*variable, 0)));
  }
  fir_require(VECTOR_PUSH(&callees, callee));
  if (callee.variables.count) use_arguments(&callee);
  return callee;
}

// A variable of another file's module may be `declare target`, which the module file does not tell.
// unseen_callees.c sees to that.
static void refuse_unseen_calls(MlirOperation function, MlirOperation at) {
  const Operations variables = callees_outer_variables(function, &functions);
  FOR_EACH (variable, &variables) {
    MlirOperation global = variable_global(*variable);
    if (mlirOperationIsNull(global) || fir_is_defined_here(global)) refuse(at, *variable);
  }
}

static void refuse_procedure_arguments(Operations reached) {
  callees_add(&reached, &functions);
  FOR_EACH (code, &reached) {
    const Operations addresses = fir_find(*code, "fir.address_of");
    FOR_EACH (address, &addresses) {
      MlirOperation passed = fir_named(&functions, fir_attribute(*address, "symbol") + strlen("@"));
      if (!mlirOperationIsNull(passed)) refuse_unseen_calls(passed, *address);
    }
  }
}

// An internal procedure hands its last argument, which leads to the host's variables, on to its
// siblings. flang can give a kernel only the result of an operation.
static void pass_on_host(MlirOperation loop) {
  MlirBlock body = fir_body(fir_enclosing(loop, "func.func"));
  intptr_t count = mlirBlockGetNumArguments(body);
  if (!count) return;
  MlirValue host = mlirBlockGetArgument(body, count - 1);
  if (!text_starts_with(fir_type_of(host), "!fir.ref<tuple<")) return;
  build_before(loop);
  fir_replace_inside(host, build_copy_of(host), loop);
}

void repair_callee_variables(MlirOperation module) {
  if (!getenv(FORTRAN_CONCURRENT_VARIABLE)) return;
  functions = fir_find(module, "func.func");
  FOR_EACH (function, &functions) {
    if (is_for_devices(*function) && fir_attribute_has(*function, "fir.proc_attrs", "pure"))
      refuse_unseen_calls(*function, *function);
  }
  refuse_procedure_arguments(fir_find(module, "fir.do_concurrent"));
  const Operations loops = fir_find(module, "fir.do_concurrent");
  FOR_EACH (loop, &loops) {
    if (!mlirOperationIsNull(fir_enclosing(*loop, "fir.do_concurrent"))) continue;
    pass_on_host(*loop);
    const Operations calls = fir_find(*loop, "fir.call");
    FOR_EACH (call, &calls) redirect(*call, *loop, NULL);
  }
}
