// Runs the compilers for one command line of `ferry cc`, `ferry c++` or `ferry fc`.
#pragma once

#include "toolchain/command_line.h"
#include "toolchain/compiler.h"

// Returns the exit status, unless the process has become the compiler.
int driver_run(Language language, CommandLine *line);
