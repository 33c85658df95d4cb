#include "ir/simulate.h"
#include "wire/simulator.h"

#include <string.h>

// NVIDIA's attribute is "x,y,z", and AMD's is "least,most".
static uint64_t most_threads_of(LLVMValueRef kernel) {
  const char *range = ir_string_attribute(kernel, "amdgpu-flat-work-group-size");
  if (range && strchr(range, ',')) return strtoul(strchr(range, ',') + 1, NULL, 10);
  char *sides = (char *)ir_string_attribute(kernel, "nvvm.maxntid");
  if (!sides) return 0;
  uint64_t product = strtoul(sides, &sides, 10);
  while (*sides == ',') product *= strtoul(sides + 1, &sides, 10);
  return product;
}

// A struct is passed as a pointer that carries its type.
static LLVMAttributeRef struct_attribute(LLVMValueRef kernel, unsigned parameter) {
  LLVMAttributeRef by_value = ir_enum_attribute(kernel, parameter + 1, "byval");
  return by_value ? by_value : ir_enum_attribute(kernel, parameter + 1, "byref");
}

typedef struct {
  uint64_t size;
  Values places; // each parameter's offset and size
} Packing;

static LLVMValueRef unpack(LLVMBuilderRef builder, LLVMValueRef packed, LLVMValueRef kernel,
                           unsigned parameter, Packing *packing) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
  LLVMAttributeRef is_struct = struct_attribute(kernel, parameter);
  LLVMAttributeRef aligned = is_struct ? ir_enum_attribute(kernel, parameter + 1, "align") : NULL;
  LLVMTypeRef passed = LLVMTypeOf(LLVMGetParam(kernel, parameter));
  LLVMTypeRef type = is_struct ? LLVMGetTypeAttributeValue(is_struct) : passed;
  uint64_t size = LLVMABISizeOfType(layout, type);
  uint64_t offset = align_up(packing->size, aligned ? LLVMGetEnumAttributeValue(aligned)
                                                    : LLVMABIAlignmentOfType(layout, type));
  packing->size = offset + size;
  values_add(&packing->places, ir_int32(offset));
  values_add(&packing->places, ir_int32(size));

  // AMD's kernels read a struct where it lies, which is the device's memory.
  bool is_in_place = ir_enum_attribute(kernel, parameter + 1, "byref");
  LLVMValueRef index = ir_int64(is_in_place ? offset + SIM_DEVICE_TAG : offset);
  LLVMValueRef address =
      LLVMBuildGEP2(builder, LLVMInt8TypeInContext(ir_context()), packed, &index, 1, "");
  return is_struct ? LLVMBuildPointerCast(builder, address, passed, "")
                   : LLVMBuildLoad2(builder, type, address, "");
}

// Both sides must agree on where a struct lies on the stack.
static void pass_as_declared(LLVMValueRef call, LLVMValueRef kernel, unsigned parameter) {
  LLVMAttributeRef is_struct = struct_attribute(kernel, parameter);
  LLVMAttributeRef aligned = ir_enum_attribute(kernel, parameter + 1, "align");
  if (is_struct) LLVMAddCallSiteAttribute(call, parameter + 1, is_struct);
  if (is_struct && aligned) LLVMAddCallSiteAttribute(call, parameter + 1, aligned);
}

static LLVMValueRef add_entry(LLVMValueRef kernel, Packing *packing) {
  LLVMTypeRef pointer = ir_pointer_type();
  LLVMValueRef entry =
      LLVMAddFunction(LLVMGetGlobalParent(kernel), ENTRY_NAME,
                      LLVMFunctionType(LLVMVoidTypeInContext(ir_context()), &pointer, 1, false));
  LLVMSetLinkage(entry, LLVMInternalLinkage);
  LLVMBuilderRef builder = ir_at_end(LLVMAppendBasicBlockInContext(ir_context(), entry, ""));
  Values arguments = {0};
  unsigned count = LLVMCountParams(kernel);
  for (unsigned i = 0; i < count; i++)
    values_add(&arguments, unpack(builder, LLVMGetParam(entry, 0), kernel, i, packing));
  LLVMValueRef call =
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(kernel), kernel, arguments.items, count, "");
  for (unsigned i = 0; i < count; i++) pass_as_declared(call, kernel, i);
  LLVMBuildRetVoid(builder);
  VECTOR_FREE(&arguments);
  return entry;
}

static void describe_kernel(const Simulation *simulation, LLVMValueRef kernel) {
  Footprint footprint = footprint_of(simulation->module, &kernel, 1);
  LLVMSetFunctionCallConv(kernel, LLVMCCallConv);
  Packing packing = {0};
  LLVMValueRef entry = add_entry(kernel, &packing);
  LLVMValueRef fields[] = {
      entry,
      ir_int32(packing.size),
      ir_int32(LLVMCountParams(kernel)),
      ir_int32(most_threads_of(kernel)),
      ir_int32(footprint.shared_size),
      ir_int32(MIN(footprint.local_size, UINT32_MAX)),
      LLVMConstArray2(LLVMInt32TypeInContext(ir_context()), packing.places.items,
                      packing.places.count),
  };
  add_constant(simulation->module, string_format("%s" SIM_KERNEL_SUFFIX, ir_name(kernel)), fields,
               COUNT_OF(fields));
  VECTOR_FREE(&packing.places);
  footprint_destroy(&footprint);
}

void simulate_kernels(const Simulation *simulation) {
  EACH_FUNCTION (function, simulation->module)
    if (is_kernel(function) && !LLVMIsDeclaration(function)) describe_kernel(simulation, function);
}
