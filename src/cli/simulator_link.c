#include "cli/simulator_link.h"

#include "base/text.h"
#include "cli/assembler.h"
#include "cli/cli.h"
#include "cli/response_file.h"
#include "cli/system.h"
#include "cli/targets.h"
#include "image/bitcode.h"

#include <string.h>
#include <unistd.h>

typedef struct {
  const char *tools, *output, *input;
  bool is_simulated, optimizes, is_linked, has_notes, has_counters;
  Words arguments; // for the real linker
} Link;

static bool names_a_simulator(const char *word) {
  return strcmp(word, SIM_ARCH) == 0 || text_ends_with(word, "mcpu=" SIM64_ARCH);
}

static Link read_link(char **arguments) {
  Link link = {0};
  Words words = {0};
  require(response_files_expand(arguments, &words));
  const char *before = "";
  FOR_EACH (word, &words) {
    if (strcmp(before, "-o") == 0)
      link.output = *word;
    else if (text_ends_with(*word, ".o"))
      link.input = *word;
    link.is_simulated |= names_a_simulator(*word);
    if (!text_starts_with(*word, "--ferry-")) ADD(&link.arguments, *word);
    before = *word;
  }
  link.tools = words_last_after(&words, SIMULATOR_TOOLS_FLAG);
  link.optimizes = words_contain(&words, SIMULATOR_OPTIMIZE_FLAG);
  link.is_linked = words_contain(&words, SIMULATOR_LINKED_FLAG);
  link.has_counters = words_contain(&words, COUNTERS_FLAG);
  link.has_notes = words_contain(&words, SIMULATOR_NOTED_FLAG);
  if (!link.tools || !link.output || (link.is_linked && !link.input))
    die(error_new(ERROR_INVALID, "this linker only serves clang's device link"));
  return link;
}

static bool compile_for_host(const Link *link, const char *bitcode) {
  const char *object = string_format("%s.o", link->output), *support = support_folder();
  Words compile = {0}, share = {0};
  ADD(&compile, string_format("%s/ferry-ir", support), "simulate", bitcode,
      string_format("%s/simulator/stand-ins.bc", support), object, link->optimizes ? "1" : "0");
  ADD(&share, string_format("%s/clang", link->tools), "-shared", "-nostartfiles", "-fuse-ld=lld",
      "-Wl,-Bsymbolic,--no-undefined", object, "-lm", "-o", link->output);
  bool succeeds = program_succeeds(&compile) && program_succeeds(&share);
  unlink(object);
  return succeeds;
}

// The inputs are clang's temporary copies.
static void lay_out_counters(const Link *link) {
  FOR_EACH (word, &link->arguments) {
    Bytes file = {0};
    if (text_ends_with(*word, ".o")) error_free(file_map(*word, &file));
    if (!bitcode_has_magic(file)) continue;
    Words command = {0};
    ADD(&command, string_format("%s/ferry-ir", support_folder()), "counters", *word,
        string_format("%td", word - link->arguments.items));
    if (!program_succeeds(&command)) exit(EXIT_FAILURE);
  }
}

int stand_in_for_gpu_linker(const char *name, char **arguments) {
  Link link = read_link(arguments);
  Words real = {0};
  ADD(&real, string_format("%s/%s", link.tools, name));
  words_append(&real, &link.arguments);
  if (link.has_counters) lay_out_counters(&link);
  if (link.has_notes) return stand_in_for_nvlink_wrapper(&real);
  if (!link.is_simulated) program_become(&real);
  if (link.is_linked) return !compile_for_host(&link, link.input);
  ADD(&real, "--lto-emit-llvm");
  // The simulator lays out shared memory itself.
  if (strcmp(name, "ld.lld") == 0) ADD(&real, "-plugin-opt=-amdgpu-enable-lower-module-lds=false");
  return !(program_succeeds(&real) && compile_for_host(&link, link.output));
}
