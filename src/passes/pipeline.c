#include "passes/pipeline.h"

#include "passes/ir.h"

#include <string.h>

enum { HOST = 1, CPU = 2, NVIDIA = 4, AMD = 8, GPUS = NVIDIA | AMD };

typedef struct {
  const char *name;
  void (*run)(LLVMModuleRef module);
  Stage stage;
  unsigned sides;
} Pass;

static const Pass passes[] = {
#define PASS(name, stage, sides) {#name, pass_##name, stage, sides},
#include "passes/pipeline.def"
};

static unsigned side_of(LLVMModuleRef module) {
  static const char flag[] = "openmp-device";
  if (ir_is_for_nvidia(module)) return NVIDIA;
  if (ir_is_for_amd(module)) return AMD;
  return LLVMGetModuleFlag(module, flag, strlen(flag)) ? CPU : HOST;
}

static void run(const Pass *pass, LLVMModuleRef module) {
  ir_use_context(LLVMGetModuleContext(module));
  pass->run(module);
  ir_use_context(ir_context()); // the builder must not outlive the context
}

void pipeline_turn_openmp_opt_off(void) { ir_set_option("openmp-opt-disable", "true"); }

void pipeline_run(Stage stage, LLVMModuleRef module) {
  unsigned side = side_of(module);
  if (side != HOST) pipeline_turn_openmp_opt_off();
  for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
    if (pass->stage == stage && (pass->sides & side)) run(pass, module);
}

static const Pass *find(const char *name) {
  for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
    if (strcmp(pass->name, name) == 0) return pass;
  return NULL;
}

bool pipeline_has_pass(const char *name) { return find(name); }
void pipeline_run_pass(const char *name, LLVMModuleRef module) { run(find(name), module); }
