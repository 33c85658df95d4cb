// What passes need to know of the checker.
#pragma once

#include "passes/ir.h"

// Whether it is built with --check.
bool is_checked(LLVMModuleRef module);

// Neither a sanitizer nor the checker sees such an access.
void hide_from_sanitizer(LLVMValueRef access);
bool is_hidden_from_sanitizer(LLVMValueRef access);
