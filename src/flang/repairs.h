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
// For each operation that flang's lowering has just made. See kernels/copied_bounds.c.
void repairs_keep_copied_bounds(MlirOperation copy);

#ifdef __cplusplus
}
#endif
