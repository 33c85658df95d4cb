#include "backend/hsa/code.h"

#include "backend/hsa/fault.h"
#include "image/amd_target.h"

#include <string.h>

// Handles are 0 until they exist.
typedef struct {
  hsa_code_object_reader_t reader;
  hsa_executable_t executable;
  AmdMetadata metadata;
  Lock lock;             // guards the kernels
  LoadedKernel *kernels; // one for each of the metadata's, filled in when it is first asked for
} Code;

static bool suits(AmdFeature needed, AmdFeature present) {
  return needed == FEATURE_ANY || needed == present;
}

static Error *refuse(const DeviceInfo *info, const AmdTarget *built, const AmdTarget *gpu) {
  Error *error = error_new(ERROR_UNAVAILABLE, "the GPU (%s) is %s", info->name, info->arch);
  if (amd_processor_runs_on(built->processor, gpu->processor) &&
      suits(built->sramecc, gpu->sramecc) && gpu->xnack != FEATURE_ANY)
    return error_advise(error, "run with HSA_XNACK=%d, or rebuild with --for=%s",
                        built->xnack == FEATURE_ON, gpu->processor);
  return error_advise(error, "rebuild with --for=%s", gpu->processor);
}

// Code for the very processor fits better than its family's, and so does each feature that it
// names.
Error *code_accept(const DeviceInfo *info, const Image *image, unsigned *fit) {
  AmdMetadata metadata;
  AmdTarget built, gpu;
  TRY(amd_metadata_read(&image->elf, &metadata));
  amd_metadata_free(&metadata);
  TRY(error_reclassify(amd_target_parse(image->arch, &built), ERROR_DAMAGED));
  TRY(amd_target_parse(info->arch, &gpu));
  if (!amd_processor_runs_on(built.processor, gpu.processor) ||
      !suits(built.sramecc, gpu.sramecc) || !suits(built.xnack, gpu.xnack))
    return refuse(info, &built, &gpu);
  *fit = 4 * (strcmp(built.processor, gpu.processor) == 0) + (built.sramecc != FEATURE_ANY) +
         (built.xnack != FEATURE_ANY);
  return NULL;
}

// The reader has to outlive the executable.
static Error *destroy(Code *code) {
  Error *error = code->executable.handle ? HSA(hsa_executable_destroy, code->executable) : NULL;
  if (!error && code->reader.handle) error = HSA(hsa_code_object_reader_destroy, code->reader);
  amd_metadata_free(&code->metadata);
  free(code->kernels);
  free(code);
  return error;
}

static Error *load(const Gpu *gpu, const Image *image, Code *code) {
  hsa_profile_t profile;
  TRY(amd_metadata_read(&image->elf, &code->metadata));
  code->kernels = calloc(code->metadata.kernels.count + 1, sizeof *code->kernels);
  if (!code->kernels) return error_out_of_host_memory();
  TRY(HSA(hsa_agent_get_info, gpu->self.agent, HSA_AGENT_INFO_PROFILE, &profile));
  TRY(HSA(hsa_code_object_reader_create_from_memory, image->bytes.data, image->bytes.size,
          &code->reader));
  TRY(HSA(hsa_executable_create_alt, profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
          &code->executable));
  TRY(HSA(hsa_executable_load_agent_code_object, code->executable, gpu->self.agent, code->reader,
          NULL, NULL));
  return HSA(hsa_executable_freeze, code->executable, NULL);
}

Error *code_load(BackendDevice *device, const Image *image, BackendProgram **module) {
  TRY(fault_check((Gpu *)device));
  Code *code = calloc(1, sizeof *code);
  if (!code) return error_out_of_host_memory();
  code->lock = (Lock)LOCK(HSA_PROGRAM);
  Error *error = load((Gpu *)device, image, code);
  if (error) return error_first(error, destroy(code));
  *module = (BackendProgram *)code;
  return NULL;
}

Error *code_unload(BackendDevice *device, BackendProgram *module) {
  TRY(fault_check((Gpu *)device));
  return destroy((Code *)module);
}

static Error *look_up(Gpu *gpu, const Code *code, const char *name,
                      hsa_executable_symbol_info_t attribute, uint64_t *address) {
  hsa_executable_symbol_t symbol;
  TRY(fault_check(gpu));
  TRY(HSA(hsa_executable_get_symbol_by_name, code->executable, name, &gpu->self.agent, &symbol));
  return HSA(hsa_executable_symbol_get_info, symbol, attribute, address);
}

Error *code_find_global(BackendDevice *device, BackendProgram *module, const char *name,
                        uintptr_t *address) {
  return look_up((Gpu *)device, (Code *)module, name, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS,
                 address);
}

// The compiler cannot bound the stack of a kernel that recurses or calls through a pointer.
static Error *resolve(Gpu *gpu, Code *code, const AmdKernel *about, LoadedKernel *kernel) {
  HOLD(&code->lock);
  if (kernel->about) return NULL;
  char *symbol = strndup((const char *)about->symbol.data, about->symbol.size);
  if (!symbol) return error_out_of_host_memory();
  Error *error =
      look_up(gpu, code, symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &kernel->descriptor);
  free(symbol);
  TRY(error);
  kernel->about = about;
  kernel->private_size = MAX(about->private_size, about->uses_dynamic_stack ? gpu->stack_size : 0);
  return NULL;
}

Error *code_find_kernel(BackendDevice *device, BackendProgram *module, const char *name,
                        BackendKernel **found, KernelInfo *info) {
  Code *code = (Code *)module;
  const AmdKernel *about = amd_metadata_find(&code->metadata, name);
  if (!about) return error_new(ERROR_INVALID, "the code object has no kernel %s", name);
  LoadedKernel *kernel = &code->kernels[about - code->metadata.kernels.items];
  TRY(resolve((Gpu *)device, code, about, kernel));
  *found = (BackendKernel *)kernel;
  *info = (KernelInfo){about->max_team_size, about->vector_registers, about->shared_size,
                       kernel->private_size};
  return NULL;
}
