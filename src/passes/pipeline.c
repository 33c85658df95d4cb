#include "passes/pipeline.h"

#include "base/options.h"
#include "passes/ir.h"

#include <string.h>

enum { HOST = 1, CPU = 2, NVIDIA = 4, AMD = 8, GPUS = NVIDIA | AMD, FOR_SPEED = 16 };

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

static const Pass *find(const char *name) {
  for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
    if (strcmp(pass->name, name) == 0) return pass;
  return NULL;
}

static _Noreturn void refuse_to_skip(const char *name) {
  const char *choices = "all";
  for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
    if ((pass->sides & FOR_SPEED) && find(pass->name) == pass)
      choices = string_format("%s, %s", choices, pass->name);
  ir_die(error_advise(
      error_new(ERROR_INVALID, "FERRY_SKIP_PASSES names \"%s\", which is no pass for speed", name),
      "choose from %s", choices));
}

static void read_skipped(bool is_skipped[COUNT_OF(passes)]) {
  options_load(error_free); // the command has complained already
  char *list = string_format("%s", options.skipped_passes ? options.skipped_passes : ""), *rest;
  for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
    bool is_all = strcmp(name, "all") == 0;
    const Pass *named = find(name);
    if (!is_all && !(named && (named->sides & FOR_SPEED))) refuse_to_skip(name);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
      is_skipped[i] |=
          (passes[i].sides & FOR_SPEED) && (is_all || (named && named->run == passes[i].run));
  }
}

void pipeline_run(Stage stage, LLVMModuleRef module) {
  unsigned side = side_of(module);
  bool is_skipped[COUNT_OF(passes)] = {0};
  read_skipped(is_skipped);
  if (side != HOST) pipeline_turn_openmp_opt_off();
  for (size_t i = 0; i < COUNT_OF(passes); i++)
    if (passes[i].stage == stage && (passes[i].sides & side) && !is_skipped[i])
      run(&passes[i], module);
}

bool pipeline_has_pass(const char *name) { return find(name); }
void pipeline_run_pass(const char *name, LLVMModuleRef module) { run(find(name), module); }
