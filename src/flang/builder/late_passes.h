// Takes the place of two passes with which flang 23 ends a device's compilation.
#pragma once

#include <llvm-c/ExternC.h>
#include <mlir-c/Pass.h>

LLVM_C_EXTERN_C_BEGIN

// `filter` strips the host's procedures of all but their kernels. But it takes for the host's all
// that is not marked `declare target`: it empties helpers such as that for an integer's power, and
// gives each file its own copy of another's variables. It also mixes up the kernels of one
// line. The result runs it without those effects.
MlirPass late_pass_confine(MlirPass filter);

// For the one that moves variables to shared memory, since lowering places them by their uses.
MlirPass late_pass_idle(void);

LLVM_C_EXTERN_C_END
