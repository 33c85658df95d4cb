// When each of Ferry's passes runs: see docs/architecture.md. pipeline.def lists them.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef enum {
  STAGE_PREPARE,   // one source file's code, as the compiler's front end has written it
  STAGE_OPTIMIZED, // the same, after the optimizer
  STAGE_LOWER,     // a GPU's whole program with the device runtime, before the link optimizes it
  STAGE_TUNE,   // the same between the optimizer's two rounds, if it runs; most calls are inlined
  STAGE_FINISH, // the same afterwards, when only what will run is left
} Stage;

void pipeline_run(Stage stage, LLVMModuleRef module);
// For the rest of the process. It drops stores, shares what is private and guesses address spaces
// wrongly. Running a stage on a device's code does this too.
void pipeline_turn_openmp_opt_off(void);

// For tests, which run one pass by its name in pipeline.def.
bool pipeline_has_pass(const char *name);
void pipeline_run_pass(const char *name, LLVMModuleRef module);

#define PASS(name, stage, sides) void pass_##name(LLVMModuleRef module);
#include "passes/pipeline.def"
#undef PASS

LLVM_C_EXTERN_C_END
