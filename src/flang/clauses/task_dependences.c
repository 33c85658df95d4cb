// Lets a task in a kernel depend on a mapped variable. LLVM's builder notes the variable's address
// before it has made the kernel a function, and then uses the host procedure's value inside it. An
// address that is loaded just before the task stays valid.
//
//   omp.target map_entries(%x -> %y) { omp.task depend(%y) }
// becomes
//   omp.target map_entries(%x -> %y) { %own = a copy of the address %y; omp.task depend(%own) }
#include "flang/build.h"

static MlirValue build_reloaded(MlirValue address) {
  MlirValue number = build_variable("i64");
  build_store(build_convert(address, "i64"), number);
  return build_convert(build_load(number), fir_type_of(address));
}

void repair_task_dependences(MlirOperation module) {
  const Operations tasks = fir_find(module, "omp.task");
  FOR_EACH (task, &tasks) {
    if (mlirOperationIsNull(fir_enclosing(*task, "omp.target"))) continue;
    const Operands addresses = fir_group(*task, TASK_DEPENDENCES);
    build_before(*task);
    FOR_EACH (address, &addresses) {
      if (!fir_type_is_descriptor(fir_type_of(*address))) *address = build_reloaded(*address);
    }
    fir_set_group(*task, TASK_DEPENDENCES, addresses);
  }
}
