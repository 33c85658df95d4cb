#include "toolchain/compiler_cache.h"

#include "base/hash.h"
#include "base/options.h"
#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/flags.h"
#include "toolchain/process.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGEST_MARK "<ferry digest "

// Each of its releases sets one of these variables. A wrapper such as mpicc may stand in between.
static const char *calling_cache(void) {
  if (!getenv("UNCACHED_ERR_FD") && !getenv("CCACHE_DISABLE")) return NULL;
  for (Process above = process_numbered(getppid()); above.name;
       above = process_numbered(above.parent))
    if (is_one_of(basename(above.program), "ccache*")) return above.program;
  return NULL;
}

bool compiler_cache_is_calling(void) { return calling_cache(); }

// True also if ccache does not answer.
static bool may_be_set_to(const char *key, const char *value) {
  Words command = {0};
  ADD(&command, calling_cache(), "--get-config", key);
  const char *answer = program_output(&command);
  return !answer || strstr(answer, value);
}

static bool overlooks_time(void) { return may_be_set_to("sloppiness", "time_macros"); }

// ccache gives up on a file that it cannot read too, but then some releases cache nothing at all.
const char *compiler_cache_dependency(void) {
  bool needs_more = overlooks_time() && may_be_set_to("depend_mode", "true");
  return needs_more ? "/dev/null" : support_path("uncached.h");
}

static uint64_t digest;

static void digest_text(const char *text) {
  digest = hash_bytes(hash_mix(digest, strlen(text)), text, strlen(text));
}

// By size and time, as ccache knows a compiler. A sum does not depend on the order of a folder.
static int digest_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
  if (kind != FTW_F) return 0;
  uint64_t hash = hash_mix(hash_bytes(0, path, strlen(path)), (uint64_t)status->st_size);
  digest +=
      hash_mix(hash_mix(hash, (uint64_t)status->st_mtim.tv_sec), (uint64_t)status->st_mtim.tv_nsec);
  return 0;
}

static void digest_tools(const Toolchain *toolchain) {
  enum { OPEN_FOLDERS = 4 };
  Words paths = {0};
  ADD(&paths, folder_above("/proc/self/exe", 0), toolchain->compiler.path,
      toolchain->compiler.support);
  ADD(&paths, toolchain->branch_profile);
  ADD(&paths, toolchain->rocm.bitcode);
  if (toolchain->toolkit.folder)
    ADD(&paths, string_format("%s/nvvm/libdevice", toolchain->toolkit.folder));
  FOR_EACH (path, &paths) nftw(*path, digest_file, OPEN_FOLDERS, 0);
}

static void digest_choices(const Toolchain *toolchain) {
  Words flags = {0};
  ADD(&flags, FERRY_VERSION, archs_name(&toolchain->archs), options.skipped_passes);
  flags_add_first(toolchain, STEP_COMPILE, &flags);
  flags_add_last(toolchain, &flags);
  FOR_EACH (flag, &flags) digest_text(*flag);
}

// With the flags of the real compilation, which define macros of their own.
static Words preprocessor(const Toolchain *toolchain, const Words *words, const char *side) {
  Words command = {0};
  ADD(&command, toolchain->compiler.path);
  flags_add_first(toolchain, STEP_COMPILE, &command);
  flags_add_users(toolchain, words, &command);
  flags_add_last(toolchain, &command);
  ADD(&command, side, "-Qunused-arguments");
  response_file_shorten(&command);
  return command;
}

static Words without_outputs(const Words *words) {
  Words left = {0};
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->items[i], *value = NULL;
    if (option_takes_value(word) && i + 1 < words->count) value = words->items[++i];
    if (!is_one_of(word, "-o* -M* -Wp,-M*")) ADD(&left, word, value);
  }
  return left;
}

// As line markers, which mean nothing to whoever else reads the output.
static void append_digest(const char *output) {
  FILE *file = output && strcmp(output, "-") != 0 ? fopen(output, "a") : stdout;
  const char *header = support_path(overlooks_time() ? "no such file" : "uncached.h");
  if (!file ||
      fprintf(file, "# 1 \"%s\"\n# 1 \"" DIGEST_MARK "%016" PRIx64 ">\"\n", header, digest) < 0 ||
      fclose(file) != 0)
    die(error_new(ERROR_UNAVAILABLE, "cannot write the preprocessor's output: %s",
                  strerror(errno)));
}

int compiler_cache_preprocess(const Toolchain *toolchain, const CommandLine *line) {
  Words command = preprocessor(toolchain, &line->rest, "--offload-host-only");
  if (!program_succeeds(&command)) return EXIT_FAILURE;
  Words words = without_outputs(&line->rest);
  command = preprocessor(toolchain, &words, "--offload-device-only");
  const char *for_devices = program_output(&command);
  if (!for_devices) return EXIT_FAILURE;
  digest_text(for_devices);
  digest_choices(toolchain);
  digest_tools(toolchain);
  append_digest(line->output);
  return EXIT_SUCCESS;
}

Error *compiler_cache_check_sources(const CommandLine *line) {
  FOR_EACH (source, &line->sources) {
    Bytes text = {0};
    if (is_one_of(*source, "*/*cpp_stdout*")) error_free(file_map(*source, &text));
    if (bytes_mention(text, "\n# 1 \"" DIGEST_MARK))
      return error_advise(
          error_new(ERROR_INVALID, "ccache has preprocessed this source for the host alone"),
          "unset CCACHE_NOCPP2, or set its run_second_cpp to true");
  }
  return NULL;
}
