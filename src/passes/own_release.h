// The release of LLVM that these passes are compiled for.
#pragma once

#include <llvm-c/ExternC.h>
#include <llvm/Config/llvm-config.h>

LLVM_C_EXTERN_C_BEGIN
#include "releases/release.h"
LLVM_C_EXTERN_C_END

#define OWN_RELEASE release_numbered(LLVM_VERSION_MAJOR)
