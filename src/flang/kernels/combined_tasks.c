// Refuses a task in `target parallel` that copies one of the kernel's variables. flang overlooks
// that the threads of a combined construct share them, and makes each firstprivate, so what a task
// writes is lost. FIR does not say whether the program has asked for that copy.
#include "flang/fir.h"

#include <string.h>

// A privatizer's name starts with its variable's, and then has one of these words.
static bool has_clause(MlirOperation construct, const char *variable, const char *kind) {
  return strstr(fir_attribute(construct, "private_syms"), string_format("@%s_%s_", variable, kind));
}

static bool is_shared(MlirOperation task, MlirOperation target, const char *variable) {
  MlirOperation at = mlirOperationGetParentOperation(task);
  for (; !mlirOperationEqual(at, target); at = mlirOperationGetParentOperation(at))
    if (has_clause(at, variable, "private") || has_clause(at, variable, "firstprivate"))
      return false;
  return true;
}

// `copy` declares a task's own variable.
static bool is_written(MlirOperation task, const char *variable) {
  const Operations declarations = fir_find(task, "hlfir.declare");
  FOR_EACH (copy, &declarations) {
    if (strcmp(fir_attribute(*copy, "uniq_name"), variable) != 0) continue;
    if (fir_type_is_descriptor(fir_type_inside(fir_type_of(mlirOperationGetResult(*copy, 0)))))
      return true;
    EACH_USE (use, mlirOperationGetResult(*copy, 0))
      if (!fir_is(mlirOpOperandGetOwner(use), "fir.load")) return true;
  }
  return false;
}

static void check_task(MlirOperation task) {
  MlirOperation target = fir_enclosing(task, "omp.target");
  MlirOperation region = fir_enclosing(task, "omp.parallel");
  if (mlirOperationIsNull(target) || mlirOperationIsNull(region) ||
      fir_place(region).line != fir_place(target).line)
    return;
  const Operations declarations = fir_find(target, "hlfir.declare");
  FOR_EACH (declaration, &declarations) {
    const char *variable = fir_attribute(*declaration, "uniq_name"), *name = strrchr(variable, 'E');
    if (name && !fir_is_inside(*declaration, region) && is_shared(task, target, variable) &&
        has_clause(task, variable, "firstprivate") && is_written(task, variable))
      fir_refuse(task, error_advise(error_new(ERROR_INVALID,
                                              "in a combined target construct, flang gives each "
                                              "task its own copy of '%s'",
                                              name + 1),
                                    "write `target` and `parallel` as separate directives"));
  }
}

void repair_combined_tasks(MlirOperation module) {
  const Operations tasks = fir_find(module, "omp.task"), loops = fir_find(module, "omp.taskloop");
  FOR_EACH (task, &tasks) check_task(*task);
  FOR_EACH (task, &loops) check_task(*task);
}
