#include "flang/concurrent/analysis/accesses.h"

#include "flang/concurrent/analysis/callees.h"
#include "flang/sharing.h"

#include <mlir-c/BuiltinAttributes.h>
#include <string.h>

bool is_assignment(MlirOperation operation) {
  return fir_is(operation, "fir.store") || fir_is(operation, "hlfir.assign");
}

// Whether its first result stands for its first operand, or a part of that.
static bool gives_part(MlirOperation operation) {
  static const char *const names[] = {"hlfir.designate", "hlfir.declare", "hlfir.copy_in",
                                      "fir.convert",     "fir.embox",     "fir.emboxchar",
                                      "fir.rebox",       "fir.box_addr",  "fir.volatile_cast"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (fir_is(operation, names[i])) return true;
  return fir_is(operation, "fir.load") &&
         fir_type_is_descriptor(fir_type_of(mlirOperationGetResult(operation, 0)));
}

MlirOperation accesses_storage(const Access *access) {
  MlirOperation storage = access->variable;
  for (MlirOperation at = storage; gives_part(at);
       at = fir_definition(mlirOperationGetOperand(at, 0)))
    if (fir_is(at, "hlfir.declare")) storage = at;
  return storage;
}

bool accesses_may_share_part(const Access *first, const Access *second) {
  if (!mlirOperationEqual(first->variable, second->variable)) return false;
  for (size_t i = 0; i < MIN(first->path.count, second->path.count); i++) {
    const char *one = first->path.items[i].component, *other = second->path.items[i].component;
    if (one && other && strcmp(one, other) != 0) return false;
  }
  return true;
}

static const char *data_type(MlirValue value) { return fir_type_behind(fir_type_of(value)); }
static bool is_array(MlirValue value) { return fir_type_is(data_type(value), "array"); }

static void extend_path(Access *access, MlirOperation part) {
  enum { SUBSCRIPTS = 2, SUBSTRING };
  const char *component = fir_attribute(part, "component");
  if (*component && is_array(mlirOperationGetOperand(part, 0))) access->is_exact = false;
  if (!access->is_exact) return;
  if (*component) fir_require(VECTOR_PUSH(&access->path, (Selector){component}));
  const Operands subscripts = fir_group(part, SUBSCRIPTS);
  MlirAttribute triplets =
      mlirOperationGetAttributeByName(part, mlirStringRefCreateFromCString("is_triplet"));
  for (size_t i = 0, dimension = 0; i < subscripts.count; i++, dimension++) {
    Selector selector = {.first = subscripts.items[i]};
    if (mlirDenseBoolArrayGetElement(triplets, (intptr_t)dimension)) {
      selector.last = subscripts.items[++i];
      selector.stride = subscripts.items[++i];
    }
    fir_require(VECTOR_PUSH(&access->path, selector));
  }
  if (fir_group(part, SUBSTRING).count || *fir_attribute(part, "complex_part"))
    access->is_exact = false;
}

static bool ends_in_section(const Path *path) {
  FOR_EACH (selector, path) {
    if (!mlirValueIsNull(selector->last)) return true;
  }
  return false;
}

static void forget_subscripts(Access *access) {
  FOR_EACH (selector, &access->path) *selector = (Selector){selector->component};
}

static bool loads_pointer(MlirOperation part) {
  return fir_is(part, "fir.load") &&
         fir_type_is(fir_type_inside(fir_type_of(mlirOperationGetResult(part, 0))), "ptr");
}

// A section's own subscripts count from its start, and those of a dummy argument are its own too.
static Access access_through(MlirOperation part, const Access *whole) {
  Access access = *whole;
  access.path = (Path){0};
  FOR_EACH (selector, &whole->path) fir_require(VECTOR_PUSH(&access.path, *selector));
  MlirValue from = mlirOperationGetOperand(part, 0), to = mlirOperationGetResult(part, 0);
  if (ends_in_section(&access.path) || (is_array(from) && fir_is(part, "hlfir.declare")))
    access.is_exact = false;
  if (fir_is(part, "fir.load")) access.array = to;
  if (fir_is(part, "hlfir.designate")) {
    extend_path(&access, part);
  } else if (loads_pointer(part)) {
    access.follows_pointer = true;
    forget_subscripts(&access); // the pointers of two elements may have one target
  } else if (!is_array(from) && is_array(to)) {
    access.is_exact = false;
    forget_subscripts(&access); // an element that is passed for an array stands for the rest too
  }
  return access;
}

static bool is_input(MlirOpOperand use) {
  MlirOperation call = mlirOpOperandGetOwner(use);
  if (mlirOperationGetNumResults(call) && fir_attribute_has(call, "procedure_attrs", "pure"))
    return true;
  const char *callee = fir_attribute(call, "callee"), *mark = strstr(callee, CALLEE_MARK);
  unsigned place = mlirOpOperandGetOperandNumber(use);
  // A pure procedure sets no variable of a module or a host.
  if (mark && place >= strtoul(mark + strlen(CALLEE_MARK), NULL, 10)) return true;
  if (mark) callee = string_format("%.*s", (int)(mark - callee), callee);
  return *callee && sharing_is_input(callee + strlen("@"), place);
}

// The left side of an assignment in WHERE or FORALL, or with a vector as a subscript.
static bool yields_destination(MlirOperation user) {
  MlirOperation parent = mlirOperationGetParentOperation(user);
  return fir_is(user, "hlfir.yield") &&
         (fir_is(parent, "hlfir.elemental_addr") ||
          (fir_is(parent, "hlfir.region_assign") &&
           !mlirBlockEqual(mlirOperationGetBlock(user), fir_body(parent))));
}

bool accesses_set_descriptor(const Access *access) {
  return fir_is(access->user, "fir.store") &&
         fir_type_is_descriptor(fir_type_of(mlirOperationGetOperand(access->user, 0)));
}

// A pointer's descriptor that is set is read by each use of the pointer, and what it is set to may
// be used in any way.
static void classify(MlirOpOperand use, Access *access) {
  MlirOperation user = access->user;
  bool is_destination =
      is_assignment(user) ? mlirOpOperandGetOperandNumber(use) == 1 : yields_destination(user);
  bool is_call = fir_is(user, "fir.call") || fir_is(user, "fir.dispatch");
  bool may_do_both = accesses_set_descriptor(access) || (is_call && !is_input(use)) ||
                     fir_is(user, "arith.select") || fir_is(user, "fir.result") ||
                     fir_is(user, "fir.select_type");
  access->writes = may_do_both || is_destination;
  access->reads = may_do_both || !is_destination;
}

static bool asks_only_about(MlirOperation user) {
  return fir_is(user, "fir.box_dims") || fir_is(user, "fir.box_elesize") ||
         fir_is(user, "fir.is_present") || fir_is(user, "hlfir.copy_out");
}

// `allocated` and `associated` turn an address into a number.
static bool is_number(MlirOperation part) {
  return *fir_type_of(mlirOperationGetResult(part, 0)) == 'i';
}

static void add_accesses(MlirOperation part, const Access *so_far, MlirOperation loop,
                         Accesses *all) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(part); i++) {
    MlirValue result = mlirOperationGetResult(part, i);
    EACH_USE (use, result) {
      Access access = *so_far;
      access.user = mlirOpOperandGetOwner(use);
      if (!fir_is_inside(access.user, loop)) continue;
      if (gives_part(access.user)) {
        if (is_number(access.user)) continue;
        const Access further = access_through(access.user, so_far);
        add_accesses(access.user, &further, loop, all);
      } else if (!asks_only_about(access.user)) {
        access.element = fir_type_element(data_type(result), &(size_t){0});
        classify(use, &access);
        fir_require(VECTOR_PUSH(all, access));
      }
    }
  }
}

// Fortran lets a dummy argument that is a TARGET overlap others, if it is a scalar or has an
// assumed shape, and is not INTENT(IN).
static bool may_overlap_as_argument(MlirOperation variable) {
  if (!fir_attribute_has(variable, "fortran_attrs", "target") ||
      !*fir_attribute(variable, "dummy_arg_no") ||
      fir_attribute_has(variable, "fortran_attrs", "intent_in"))
    return false;
  MlirValue argument = mlirOperationGetOperand(variable, 0);
  return !is_array(argument) || fir_type_is_descriptor(fir_type_of(argument));
}

// A variable in an EQUIVALENCE has the type of a pointer's target. An associate name may stand for
// such a target.
static bool is_like_pointer(MlirOperation variable) {
  if (fir_type_is(fir_type_of(mlirOperationGetOperand(variable, 0)), "ptr")) return true;
  for (MlirOperation at = variable; gives_part(at);
       at = fir_definition(mlirOperationGetOperand(at, 0)))
    if (loads_pointer(at) || may_overlap_as_argument(at)) return true;
  return false;
}

Accesses accesses_in(MlirOperation loop) {
  const Operations variables = fir_find(fir_enclosing(loop, "func.func"), "hlfir.declare");
  Accesses all = {0};
  FOR_EACH (variable, &variables) {
    const Access whole = {*variable, .is_exact = true, is_like_pointer(*variable),
                          mlirOperationGetResult(*variable, 0)};
    add_accesses(*variable, &whole, loop, &all);
  }
  return all;
}
