// Gives each launch the version which says that its kernel takes the launch environment first, as
// kernel_parameters.c sees to. clang 18 says otherwise, and 23 counts it as a last item.
//
//   store i32 5, ptr %version   ->   store i32 3, ptr %version
//   store i32 4, ptr %count          store i32 3, ptr %count
#include "passes/host/map_arrays.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"
#include "wire/launch_version.h"

#include <string.h>

static void restate(LLVMValueRef launch) {
  LLVMValueRef version = launch_field_store(launch, VERSION_FIELD);
  LLVMValueRef count = launch_field_store(launch, COUNT_FIELD);
  if (!version || !count)
    ir_die_at(launch, error_new(ERROR_INVALID, "Ferry cannot read the arguments of this launch"));
  if (LLVMGetOperand(version, 0) == ir_int32(VERSION_ENVIRONMENT_LAST))
    LLVMSetOperand(count, 0,
                   LLVMBuildSub(ir_before(count), LLVMGetOperand(count, 0), ir_int32(1), ""));
  LLVMSetOperand(version, 0, ir_int32(VERSION_ENVIRONMENT_FIRST));
}

void pass_launch_records(LLVMModuleRef module) {
  static const char done[] = "ferry.environment_first"; // for code that comes here again
  if (OWN_RELEASE->launch_version == VERSION_ENVIRONMENT_FIRST ||
      LLVMGetNamedMetadata(module, done, strlen(done)))
    return;
  Values launches = ir_calls_of(module, "__tgt_target_kernel");
  if (launches.count) LLVMGetOrInsertNamedMetadata(module, done, strlen(done));
  FOR_EACH (launch, &launches) restate(*launch);
  VECTOR_FREE(&launches);
}
