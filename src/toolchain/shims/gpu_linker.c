#include "toolchain/shims/gpu_linker.h"

#include "base/text.h"
#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/built_compilers.h"
#include "toolchain/shims/assembler.h"
#include "toolchain/shims/settings.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  LinkSettings settings;
  bool is_lld;
  Words command; // of the real linker
  const char *output, *arch;
  Words inputs; // clang's temporary copies
} Link;

static Link read_link(const char *name, char **arguments) {
  Link link = {link_settings_inherited(), strcmp(name, "ld.lld") == 0};
  ADD(&link.command, string_format("%s/%s", link.settings.tools, name));
  require(response_files_expand(arguments, &link.command));
  link.arch = words_last_after(&link.command, "-plugin-opt=mcpu=");
  for (size_t i = 1; i < link.command.count; i++) {
    const char *before = link.command.items[i - 1], *word = link.command.items[i];
    if (strcmp(before, "-o") == 0)
      link.output = word;
    else if (is_one_of(before, "-arch --arch"))
      link.arch = word;
    else if (*word != '-' && (text_ends_with(word, ".o") || text_ends_with(word, ".cubin")))
      ADD(&link.inputs, word);
  }
  if (!link.output || !link.arch || !link.inputs.count)
    die(error_new(ERROR_INVALID, "this linker only serves clang's device link"));
  return link;
}

static bool compile_for_host(const Link *link, const char *bitcode) {
  const char *object = string_format("%s.o", link->output);
  Words compile = {0}, share = {0};
  ADD(&compile, support_path("ferry-ir"), "simulate", bitcode,
      support_path("simulator/stand-ins.bc"), object, link->settings.optimizes ? "1" : "0");
  ADD(&share, string_format("%s/clang", link->settings.tools), "-shared", "-nostartfiles",
      "-fuse-ld=lld", "-Wl,-Bsymbolic,--no-undefined", object, "-lm", "-o", link->output);
  bool succeeds = program_succeeds(&compile) && program_succeeds(&share);
  unlink(object);
  return succeeds;
}

static void run_passes(const Link *link) {
  const char *bitcode = *link->inputs.items, *result = string_format("%s.bc", bitcode);
  Words command = {0};
  ADD(&command, string_format("%s/opt", link->settings.tools),
      string_format("-mcpu=%s", link->arch),
      string_format("-load-pass-plugin=%s/passes.so", built_support_folder(link->settings.release)),
      string_format("-passes=%s", link_pipeline(link->settings.optimizes)), bitcode, "-o", result);
  if (!program_succeeds(&command) || rename(result, bitcode) != 0) exit(EXIT_FAILURE);
}

static void lay_out_counters(const Link *link) {
  FOR_EACH (input, &link->inputs) {
    if (!file_is_bitcode(*input)) continue;
    Words command = {0};
    ADD(&command, support_path("ferry-ir"), "counters", *input,
        string_format("%td", input - link->inputs.items));
    if (!program_succeeds(&command)) exit(EXIT_FAILURE);
  }
}

static bool link_for_simulator(Link *link) {
  if (link->settings.release->wrapper_runs_lto) return compile_for_host(link, *link->inputs.items);
  ADD(&link->command, "--lto-emit-llvm");
  // The simulator lays out shared memory itself.
  if (link->is_lld) ADD(&link->command, "-plugin-opt=-amdgpu-enable-lower-module-lds=false");
  response_file_shorten(&link->command);
  return program_succeeds(&link->command) && compile_for_host(link, link->output);
}

// This linker cannot take bitcode from its own clang, so the code generator makes PTX of it first.
// That clang's link comes back to this shim.
static _Noreturn void generate_nvidia_code(const Link *link) {
  Words command = {0};
  ADD(&command, string_format("%s/clang", link->settings.tools), "--target=" NVPTX,
      string_format("-march=%s", link->arch), link->settings.optimizes ? "-O3" : "-O0",
      string_format("--cuda-path=%s", link->settings.toolkit), "-Wno-unknown-cuda-version",
      string_format("-B%s", support_path("shims/toolkit/bin")), "-Xclang=-disable-llvm-passes",
      "-x", "ir", *link->inputs.items, "-o", link->output);
  // It would call a library to divide 128-bit integers.
  ADD(&command, "-mllvm", "-expand-div-rem-bits=64");
  program_become(&command);
}

// With -g the linker says that it will not optimize, though that is for assembler.c to settle.
static bool link_without_false_warning(Words *command) {
  char *messages = NULL;
  bool succeeds = program_succeeds_quietly(command, &messages);
  Words lines = {0};
  if (messages) words_add_split(&lines, messages, "\n");
  FOR_EACH (line, &lines)
    if (!strstr(*line, "Optimized debugging not supported, overriding"))
      fprintf(stderr, "%s\n", *line);
  return succeeds;
}

int shim_gpu_linker(const char *name, char **arguments) {
  Link link = read_link(name, arguments);
  if (link.settings.counts_branches) lay_out_counters(&link);
  if (link.settings.release->wrapper_takes_no_passes) run_passes(&link);
  if (archs_simulate(&link.settings.archs, link.arch)) return !link_for_simulator(&link);
  // Where the wrapper has run LTO, the input is lowered and optimized already.
  if (link.settings.release->wrapper_runs_lto) {
    if (!link.is_lld && file_is_bitcode(*link.inputs.items)) generate_nvidia_code(&link);
    if (!link.is_lld) return shim_nvlink_wrapper(&link.command);
    ADD(&link.command, "--lto-newpm-passes=verify");
    if (link.settings.release->crashes_on_shared_tables)
      ADD(&link.command, "-plugin-opt=-amdgpu-lower-module-lds-strategy=module");
  }
  bool may_warn = !link.is_lld && words_contain(&link.command, "-g");
  response_file_shorten(&link.command);
  if (may_warn) return !link_without_false_warning(&link.command);
  program_become(&link.command);
}
