// ferry cc, ferry c++ and ferry flags.
#include "cli/fortran.h"
#include "cli/recipe_check.h"
#include "cli/recipe_sim.h"
#include "cli/response_file.h"
#include "cli/system.h"

#include <stdio.h>
#include <string.h>

// Ferry's flags come first, so that the user's override them and its libraries are found first.
static void add_flags(const Recipe *recipe, const CommandLine *line, Words *command) {
  if (line->only_scans) {
    // With devices, the preprocessor would write the source once for each.
    ADD(command, "-fopenmp");
    recipe_add_scan_flags(recipe, command);
    if (recipe->grid_language) ADD(command, "--offload-host-only", "-Qunused-arguments");
    return;
  }
  // A step uses only some of these, and a build with -Werror must not fail on the others.
  ADD(command, "--start-no-unused-arguments");
  recipe_add_common_flags(recipe, command);
  recipe_add_compile_flags(recipe, command);
  if (line->links) recipe_add_link_flags(recipe, command);
  ADD(command, "--end-no-unused-arguments");
}

static Words compiler_command(const Recipe *recipe, const CommandLine *line, Language language) {
  Words command = {0};
  ADD(&command, recipe->compiler.path);
  if (line->has_input) add_flags(recipe, line, &command);
  // The linker takes device code from an archive only for devices that some object already has.
  if (line->links && line->has_library && !line->sources.count)
    ADD(&command, "-x", language == LANGUAGE_CXX ? "c++" : "c",
        string_format("%s/anchor.c", support_folder()), "-x", "none");
  words_append(&command, &line->rest);
  if (line->has_input && line->links) recipe_add_last_link_flags(&command);
  if (line->has_input) recipe_check_add_last_flags(recipe, &command);
  recipe_sim_add_last_flags(recipe, &command);
  response_file_shorten(&command);
  return command;
}

// The flags for CUDA would keep the target regions of other sources from being compiled. Returns
// whether it has compiled the former by themselves.
static bool compile_grid_sources_apart(Recipe *recipe, CommandLine *line) {
  if (line->only_scans || !line->grid_sources.count ||
      line->grid_sources.count == line->sources.count)
    return false;
  FOR_EACH (source, &line->grid_sources) {
    const char *object = NULL;
    if (line->links)
      object = string_format("%s/%td.o", temporary_folder(), source - line->grid_sources.items);
    CommandLine alone = command_line_split_off(line, *source, object);
    Words command = compiler_command(recipe, &alone, LANGUAGE_CXX);
    if (!program_succeeds(&command)) exit(EXIT_FAILURE);
  }
  recipe->grid_language = GRID_NONE;
  return true;
}

// Build systems ask a compiler for its version, and believe the first one that they read.
static int print_versions(const CommandLine *line, Language language) {
  Compiler compiler;
  require(compiler_find(line->compiler, language, &compiler));
  Words asking = {0};
  ADD(&asking, compiler.flang ? compiler.flang : compiler.path, "--version");
  return program_succeeds(&asking) ? print_version() : EXIT_FAILURE;
}

int command_compile(Language language, char **arguments) {
  CommandLine line;
  Recipe recipe;
  require(command_line_parse(arguments, &line));
  if (line.rest.count == 1 && words_contain(&line.rest, "--version"))
    return print_versions(&line, language);
  require(recipe_choose(&line, language, &recipe));

  if (recipe.toolkit.folder)
    recipe.stand_ins_find_toolkit = setenv("CUDA_HOME", recipe.toolkit.folder, true) == 0;

  bool has_temporary_objects = language == LANGUAGE_FORTRAN;
  if (has_temporary_objects)
    fortran_compile(&recipe, &line);
  else
    has_temporary_objects = compile_grid_sources_apart(&recipe, &line);
  Words command = compiler_command(&recipe, &line, language);
  // Somebody has to remove those.
  if (has_temporary_objects) return program_succeeds(&command) ? EXIT_SUCCESS : EXIT_FAILURE;
  program_become(&command);
}

// Quoted only where a shell needs it, so that plain $(ferry flags) works for ordinary paths.
static void print_for_shell(const char *word) {
  if (!strpbrk(word, " \t\n\"'\\$`&|;<>()*?[]{}#~!")) {
    fputs(word, stdout);
    return;
  }
  putchar('\'');
  for (; *word; word++) *word == '\'' ? fputs("'\\''", stdout) : putchar(*word);
  putchar('\'');
}

int command_flags(char **arguments) {
  CommandLine line;
  Recipe recipe;
  require(command_line_parse(arguments, &line));
  FOR_EACH (word, &line.rest) answer_common_option(*word);
  require(recipe_choose(&line, LANGUAGE_C, &recipe));
  bool compiles = words_contain(&line.rest, "--compile") || !line.links;
  bool links = words_contain(&line.rest, "--link");

  Words flags = {0};
  ADD(&flags, "--start-no-unused-arguments");
  recipe_add_common_flags(&recipe, &flags);
  if (compiles || !links) recipe_add_compile_flags(&recipe, &flags);
  if (links || !compiles) recipe_add_link_flags(&recipe, &flags);
  ADD(&flags, "--end-no-unused-arguments");
  if (compiles || !links) recipe_check_add_last_flags(&recipe, &flags);
  FOR_EACH (flag, &flags) {
    print_for_shell(*flag);
    putchar(flag + 1 < flags.items + flags.count ? ' ' : '\n');
  }
  return fflush(stdout) != 0;
}
