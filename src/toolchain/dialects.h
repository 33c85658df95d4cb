// Build systems that are older than the compilers. Meson before 1.6 takes flang for the older
// compiler of that name, and before 1.2 knows no OpenMP after 5.0. libtool does not know flang at
// all, and gives it the linker's options bare.
#pragma once

#include "toolchain/command_line.h"
#include "toolchain/compiler.h"

// Rewrites their words as the compilers understand them.
void dialects_translate(CommandLine *line, Language language);
