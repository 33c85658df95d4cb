// A configure probe that links with -v. CMake and libtool learn a language's libraries and start-up
// files from it, and expect to read one command, of the host's linker. clang would show them the
// linker wrapper's, each device's, and then the host's with a space after each -l.
#pragma once

#include "toolchain/command_line.h"

// Takes -v out of such a line, since autoconf would read any step's words as the linker's.
void verbose_link_take_request(CommandLine *line);
// Runs the compiler, and shows the link as they expect it. Returns the exit status.
int verbose_link_run(Words *command);
