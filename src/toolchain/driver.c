#include "toolchain/driver.h"

#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/compiler_cache.h"
#include "toolchain/dependencies.h"
#include "toolchain/flags.h"
#include "toolchain/fortran.h"
#include "toolchain/precompiled_header.h"
#include "toolchain/preprocessed.h"
#include "toolchain/verbose_link.h"

static Words compiler_command(const Toolchain *toolchain, const CommandLine *line) {
  Words command = {0};
  ADD(&command, toolchain->compiler.path);
  if (command_line_makes_code(line)) {
    flags_add_first(toolchain, STEP_COMPILE | (line->links ? STEP_LINK : 0), &command);
    flags_add_users(toolchain, &line->rest, &command);
    flags_add_last(toolchain, &command);
  } else {
    if (line->has_input && line->only_scans) flags_add_for_scan(toolchain, &command);
    words_append(&command, &line->rest);
  }
  response_file_shorten(&command);
  return command;
}

static void run_compiler(const Toolchain *toolchain, const CommandLine *line) {
  Words command = compiler_command(toolchain, line);
  if (!program_succeeds(&command)) exit(EXIT_FAILURE);
}

// The flags for CUDA would keep the target regions of other sources from being compiled. Returns
// whether it has compiled the former by themselves.
static bool compile_grid_sources_apart(Toolchain *toolchain, CommandLine *line) {
  if (line->only_scans || !line->grid_sources.count ||
      line->grid_sources.count == line->sources.count)
    return false;
  FOR_EACH (source, &line->grid_sources) {
    const char *object = NULL;
    if (line->links)
      object = string_format("%s/%td.o", temporary_folder(), source - line->grid_sources.items);
    CommandLine alone = command_line_split_off(line, *source, object);
    run_compiler(toolchain, &alone);
  }
  toolchain->grid_language = GRID_NONE;
  return true;
}

// The compiler reports the header's mistakes, and writes its dependencies.
static void precompile_headers(const Toolchain *toolchain, CommandLine *line) {
  FOR_EACH (header, &line->headers) {
    CommandLine check = precompiled_header_split_off(line, *header);
    run_compiler(toolchain, &check);
    precompiled_header_write(&check, *header);
  }
}

static int compile_and_link(const Toolchain *toolchain, CommandLine *line, bool must_return) {
  bool is_cached = compiler_cache_is_calling();
  Dependencies dependencies = {0};
  if (command_line_makes_code(line) && (is_cached || archs_have_gpus(&toolchain->archs)))
    dependencies = dependencies_watch(line);
  Words command = compiler_command(toolchain, line);
  if (line->shows_plain_link) return verbose_link_run(&command);
  if (!must_return && !dependencies.path) program_become(&command);
  if (!program_succeeds(&command)) return EXIT_FAILURE;
  if (dependencies.path)
    dependencies_complete(&dependencies, is_cached ? compiler_cache_dependency() : NULL);
  return EXIT_SUCCESS;
}

int driver_run(Language language, CommandLine *line) {
  Toolchain toolchain;
  require(toolchain_choose(line, language, &toolchain));
  verbose_link_take_request(line);
  // Somebody has to remove temporary files, so then the process does not become the compiler.
  if (language == LANGUAGE_FORTRAN) {
    fortran_compile(&toolchain, line);
    return compile_and_link(&toolchain, line, true);
  }
  require(precompiled_header_expand(line));
  if (compiler_cache_is_calling()) {
    if (line->preprocesses && line->sources.count + line->headers.count == 1)
      return compiler_cache_preprocess(&toolchain, line);
    require(compiler_cache_check_sources(line));
  }
  if (command_line_makes_code(line)) require(preprocessed_check(line));
  if (line->headers.count && !line->only_scans) {
    precompile_headers(&toolchain, line);
    if (!line->sources.count) return EXIT_SUCCESS;
  }
  bool has_temporaries = compile_grid_sources_apart(&toolchain, line);
  return compile_and_link(&toolchain, line, has_temporaries || temporary_folder_exists());
}
