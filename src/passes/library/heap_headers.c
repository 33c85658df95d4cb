// Puts device/library/heap between a program and the malloc of NVIDIA's driver, so that realloc and
// aligned_alloc can work. It comes last because the optimizer removes a malloc whose block is
// unused.
//
//   call ptr @malloc(i64 %size)   ->   call ptr @__ferry_malloc(i64 %size)
#include "passes/library/linking.h"
#include "passes/library/values.h"
#include "passes/pipeline.h"

// Marks the declarations that the library itself calls, for a module that is finished twice.
#define DRIVER_ATTRIBUTE "ferry-driver-heap"

static LLVMValueRef undefined(LLVMModuleRef module, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  return function && LLVMIsDeclaration(function) && !ir_string_attribute(function, DRIVER_ATTRIBUTE)
             ? function
             : NULL;
}

void pass_heap_headers(LLVMModuleRef module) {
  static const char *const drivers[] = {"malloc", "free"};
  bool is_used = undefined(module, "aligned_alloc") || undefined(module, "malloc_usable_size");
  for (size_t i = 0; i < COUNT_OF(drivers); i++) {
    LLVMValueRef function = undefined(module, drivers[i]);
    if (function) redirect_function(function, string_format("__ferry_%s", drivers[i]));
    is_used |= function != NULL;
  }
  if (!is_used) return;
  link_needed(module, library_path(module, "heap"), LINK_PRIVATE);
  for (size_t i = 0; i < COUNT_OF(drivers); i++) {
    LLVMValueRef function = undefined(module, drivers[i]);
    if (function) ir_set_string_attribute(function, DRIVER_ATTRIBUTE, "");
  }
}
