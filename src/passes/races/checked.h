// What passes need to know of the checker.
#pragma once

#include "passes/ir.h"

// Whether it is built with --check.
bool is_checked(LLVMModuleRef module);

// Neither a sanitizer nor the checker sees such an access.
void hide_from_sanitizer(LLVMValueRef access);
bool is_hidden_from_sanitizer(LLVMValueRef access);

// Whether a variable's address is used for more than its function's own loads and stores.
bool is_passed_on(LLVMValueRef address);
