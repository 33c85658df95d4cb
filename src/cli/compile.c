// ferry cc, ferry c++, ferry fc and ferry flags.
#include "cli/cli.h"
#include "command/system.h"
#include "toolchain/choice.h"
#include "toolchain/dialects.h"
#include "toolchain/driver.h"
#include "toolchain/flags.h"

#include <stdio.h>
#include <string.h>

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
  require(command_line_parse(arguments, &line));
  dialects_translate(&line, language);
  require(choice_complete(&line, language));
  if (line.rest.count == 1 && words_contain(&line.rest, "--version"))
    return print_versions(&line, language);
  return driver_run(language, &line);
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

static unsigned steps_asked_for(const CommandLine *line) {
  unsigned steps = 0;
  if (words_contain(&line->rest, "--compile") || !line->links) steps |= STEP_COMPILE;
  if (words_contain(&line->rest, "--link")) steps |= STEP_LINK;
  return steps ? steps : STEP_COMPILE | STEP_LINK;
}

int command_flags(char **arguments) {
  CommandLine line;
  Toolchain toolchain;
  require(command_line_parse(arguments, &line));
  FOR_EACH (word, &line.rest) answer_common_option(*word);
  line.has_input = true; // the flags are for some
  require(choice_complete(&line, LANGUAGE_C));
  require(toolchain_choose(&line, LANGUAGE_C, &toolchain));

  Words flags = {0};
  flags_add_first(&toolchain, steps_asked_for(&line), &flags);
  flags_add_last(&toolchain, &flags);
  FOR_EACH (flag, &flags) {
    print_for_shell(*flag);
    putchar(flag + 1 < flags.items + flags.count ? ' ' : '\n');
  }
  return fflush(stdout) != 0;
}
