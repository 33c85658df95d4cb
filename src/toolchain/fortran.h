// ferry fc. flang's driver can neither keep a GPU's code as bitcode nor give each device its own
// flags. So Ferry has flang compile each source once for the host and once for each device, and
// then links as `ferry cc` does.
#pragma once

#include "toolchain/toolchain.h"

// Compiles the line's Fortran sources. If the line links, it becomes one for clang that names their
// objects, which last until the command exits. If not, or on failure, this exits.
void fortran_compile(const Toolchain *toolchain, CommandLine *line);
