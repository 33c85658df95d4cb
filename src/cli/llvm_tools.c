// ferry-llvm-ar, ferry-llvm-ranlib and ferry-clang-scan-deps. CMake takes the start of `ferry-cc`
// for a cross-compiler's prefix, and looks for LLVM's tools by these names alone.
#include "cli/cli.h"
#include "command/system.h"
#include "toolchain/choice.h"
#include "toolchain/flags.h"
#include "toolchain/precompiled_header.h"

#include <string.h>

int command_llvm_tool(const char *name, char **arguments) {
  CommandLine line = {.for_list = "cpu"}; // the tool is the same for all devices
  Compiler compiler;
  require(choice_complete(&line, LANGUAGE_C));
  require(compiler_find(line.compiler, LANGUAGE_C, &compiler));
  Words command = {0};
  ADD(&command, string_format("%s/%s", compiler.tools, name));
  words_add_all(&command, (const char *const *)arguments);
  program_become(&command);
}

// The scanner has a clang of its own for the command after "--", so it must get what `ferry c++`
// would have passed on.
int command_scan_dependencies(const char *name, char **arguments) {
  char **dashes = arguments;
  while (*dashes && strcmp(*dashes, "--") != 0) dashes++;
  if (!*dashes || !dashes[1]) return command_llvm_tool(name, arguments);
  CommandLine line;
  Toolchain toolchain;
  require(command_line_parse(dashes + 2, &line));
  line.only_scans = true;
  require(choice_complete(&line, LANGUAGE_CXX));
  require(toolchain_choose(&line, LANGUAGE_CXX, &toolchain));
  require(precompiled_header_expand(&line));
  Words command = {0};
  ADD(&command, string_format("%s/%s", toolchain.compiler.tools, name));
  while (arguments <= dashes) ADD(&command, *arguments++);
  ADD(&command, toolchain.compiler.path);
  flags_add_for_scan(&toolchain, &command);
  words_append(&command, &line.rest);
  program_become(&command);
}
