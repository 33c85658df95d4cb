// Ferry's repairs of one source file's FIR, which is flang's dialect of MLIR. repairs.def lists
// them.
#pragma once

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

// What cannot be repaired ends the compiler with a message.
void repairs_run_early(MlirOperation module);
void repairs_run(MlirOperation module);

#ifdef __cplusplus
}
#endif
