// What the passes of this folder share. wire/host_addresses.h has the side of the runtime.
#pragma once

#include "passes/ir.h"
#include "wire/host_addresses.h"

// A GPU's calls are translated only after the optimizer has made as many of them direct as it can.
// Until then they carry this attribute, and this constant keeps the runtime's two routines.
#define CALL_MARK "ferry-may-call-host-address"
#define ROUTINES_SYMBOL "__ferry_translation_routines"

// The name of the constant through which the host finds the device's version of a vtable. NULL
// unless `global` defines one of the program's vtables, or the table of a Fortran type.
const char *translation_vtable_symbol(LLVMValueRef global);
// Defines a global that stays in the image, and that any number of files may define.
LLVMValueRef translation_export(LLVMModuleRef module, const char *name, LLVMValueRef value);

bool translation_is_indirect_call(LLVMValueRef instruction);
// The calls that carry the mark and are still indirect, for the caller to free.
Values translation_marked_calls(LLVMModuleRef module);

// These put the call of the runtime before `user`, and return the translated pointer.
LLVMValueRef translation_of_function(LLVMValueRef user, LLVMValueRef function);
LLVMValueRef translation_of_vtable(LLVMValueRef user, LLVMValueRef place);
// An address that the optimizer comes to know is the device's, and what it leads to may be inlined.
LLVMValueRef translation_unless_known(LLVMValueRef user, LLVMValueRef address,
                                      LLVMValueRef translated);
// After this the optimizer may drop a translation that is not used, or move it out of a loop.
void translation_declare_pure(LLVMModuleRef module);
// Adds the loads that a call's function pointer may come from.
void translation_find_loads(LLVMValueRef call, Values *loads);

void translation_keep_routines(LLVMModuleRef module);
// Lets go of the routines and, if nothing has been translated, of the vtables. True if anything
// went. What they kept alive stays, since before lowering the runtime too looks unused.
bool translation_release(LLVMModuleRef module);
