#include "toolchain/driver.h"

#include "command/response_file.h"
#include "command/system.h"
#include "toolchain/flags.h"
#include "toolchain/fortran.h"
#include "toolchain/precompiled_header.h"

static Words compiler_command(const Toolchain *toolchain, const CommandLine *line) {
  bool makes_code = line->has_input && !line->only_scans;
  Words command = {0};
  ADD(&command, toolchain->compiler.path);
  if (makes_code)
    flags_add_first(toolchain, STEP_COMPILE | (line->links ? STEP_LINK : 0), &command);
  else if (line->has_input)
    flags_add_for_scan(toolchain, &command);
  words_append(&command, &line->rest);
  if (makes_code) flags_add_last(toolchain, &command);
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

int driver_run(Language language, CommandLine *line) {
  Toolchain toolchain;
  require(toolchain_choose(line, language, &toolchain));
  bool has_temporary_objects = language == LANGUAGE_FORTRAN;
  if (language == LANGUAGE_FORTRAN) {
    fortran_compile(&toolchain, line);
  } else {
    require(precompiled_header_expand(line));
    if (line->headers.count && !line->only_scans) {
      precompile_headers(&toolchain, line);
      if (!line->sources.count) return EXIT_SUCCESS;
    }
    has_temporary_objects = compile_grid_sources_apart(&toolchain, line);
  }
  Words command = compiler_command(&toolchain, line);
  // Somebody has to remove those.
  if (has_temporary_objects) return program_succeeds(&command) ? EXIT_SUCCESS : EXIT_FAILURE;
  program_become(&command);
}
