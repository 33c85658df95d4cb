// Whether a module is built with --check.
#pragma once

#include "passes/ir.h"

bool is_checked(LLVMModuleRef module);
