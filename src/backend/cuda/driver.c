#include "backend/cuda/driver.h"

#include "base/fault_kind.h"
#include "platform/fork.h"
#include "platform/late_exit.h"
#include "platform/library.h"

CudaDriver cuda;

enum { OLDEST_DRIVER = 11040 }; // the first with every function of api.h

typedef struct {
  CUresult result;
  ErrorKind kind;
  const char *cause, *remedy;
  FaultKind fault;
} Explanation;

static const Explanation explanations[] = {
    {CUDA_ERROR_OUT_OF_MEMORY, ERROR_OUT_OF_MEMORY, "out of memory", NULL},
    {CUDA_ERROR_NO_DEVICE, ERROR_UNAVAILABLE, "the NVIDIA driver finds no GPU",
     "check nvidia-smi and CUDA_VISIBLE_DEVICES, or build with --for=cpu"},
    {CUDA_ERROR_STUB_LIBRARY, ERROR_UNAVAILABLE, "libcuda.so.1 is the toolkit's stub, not a driver",
     "take the toolkit's stubs folder out of LD_LIBRARY_PATH"},
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, ERROR_UNAVAILABLE,
     "NVIDIA's library and kernel module are of different versions",
     "restart the machine, or install the driver again"},
    {CUDA_ERROR_DEVICE_UNAVAILABLE, ERROR_UNAVAILABLE, "the GPU is busy or barred",
     "see with nvidia-smi whether another process holds it in exclusive mode"},
    {CUDA_ERROR_DEINITIALIZED, ERROR_UNAVAILABLE, "the NVIDIA driver has already shut down",
     "finish using the GPU before the program exits"},
    {CUDA_ERROR_CONTEXT_IS_DESTROYED, ERROR_DEVICE, "another library has reset the GPU",
     "call NVIDIA's cudaDeviceReset only after the last use of the GPU"},
    {CUDA_ERROR_NO_BINARY_FOR_GPU, ERROR_UNAVAILABLE, "the image has no code for this GPU",
     "rebuild with the --for that `ferry info` shows"},
    {CUDA_ERROR_INVALID_IMAGE, ERROR_DAMAGED, "the driver rejects the image",
     "rebuild with a CUDA toolkit that is no newer than the driver"},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, ERROR_DEVICE, "a team needs more registers than there are",
     "ask for fewer threads with thread_limit"},
    {CUDA_ERROR_ILLEGAL_ADDRESS, ERROR_DEVICE, "it touched memory that the GPU does not have",
     "check that all it reads and writes is mapped, and that its indices stay in range; "
     "for deep recursion raise LIBOMPTARGET_STACK_SIZE",
     FAULT_ADDRESS},
    {CUDA_ERROR_MISALIGNED_ADDRESS, ERROR_DEVICE, "it used a misaligned address",
     "check its pointer casts", FAULT_ALIGNMENT},
    {CUDA_ERROR_INVALID_ADDRESS_SPACE, ERROR_DEVICE, "it used an address of the wrong kind",
     "check for an atomic on a thread's private variable", FAULT_ADDRESS_SPACE},
    {CUDA_ERROR_INVALID_PC, ERROR_DEVICE, "it jumped to an address that is not device code",
     "check for a call through a pointer to a host function", FAULT_JUMP},
    {CUDA_ERROR_HARDWARE_STACK_ERROR, ERROR_DEVICE, "it overran its stack",
     "raise LIBOMPTARGET_STACK_SIZE", FAULT_STACK},
    {CUDA_ERROR_ASSERT, ERROR_DEVICE, "an assertion failed", "see the kernel's own message",
     FAULT_ASSERTION},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION, ERROR_DEVICE, "it trapped",
     "look for abort, __builtin_trap or undefined behaviour in it", FAULT_INSTRUCTION},
    {CUDA_ERROR_LAUNCH_FAILED, ERROR_DEVICE, "it trapped",
     "look for abort, __builtin_trap or undefined behaviour in it; "
     "for deep calls raise LIBOMPTARGET_STACK_SIZE",
     FAULT_OTHER},
    {CUDA_ERROR_LAUNCH_TIMEOUT, ERROR_DEVICE, "it ran longer than the display's watchdog allows",
     "split the work, or use a GPU that drives no display", FAULT_TIMEOUT},
};

Error *cuda_error(CUresult result, const char *call) {
  const char *name = NULL, *text = NULL;
  cuda.cuGetErrorName(result, &name);
  cuda.cuGetErrorString(result, &text);
  if (!name) name = "an unknown code";
  for (const Explanation *known = explanations; known < explanations + COUNT_OF(explanations);
       known++) {
    if (known->result != result) continue;
    Error *error = error_new(known->kind, "%s (%s)", known->cause, name);
    error = error_mark_fault(error, known->fault);
    return known->remedy ? error_advise(error, "%s", known->remedy) : error;
  }
  return error_new(ERROR_DEVICE, "%s failed: %s (%s, %u)", call, text ? text : "no reason given",
                   name, result);
}

static void note_fork(void) { cuda.is_forked = true; }

Error *cuda_driver_open(void) {
#define CUDA_SYMBOL_ROW(function, suffix, parameters)                                              \
  {.name = #function #suffix, .slot = (void *)&cuda.function},
  const LibrarySymbol symbols[] = {CUDA_FUNCTIONS(CUDA_SYMBOL_ROW)};
  void *library = NULL;
  Error *error = library_open("libcuda.so.1", symbols, COUNT_OF(symbols), &library);
  if (error)
    return error_advise(error_wrap(error, "there is no usable NVIDIA driver"),
                        "install one for CUDA 11.4 or later, or build with --for=cpu");

  late_exit_arrange(library);
  return NULL;
}

Error *cuda_driver_start(void) {
  TRY(CUDA(cuDriverGetVersion, &cuda.version));
  if (cuda.version < OLDEST_DRIVER)
    return error_advise(error_new(ERROR_UNAVAILABLE, "the NVIDIA driver is for CUDA %d.%d",
                                  cuda.version / 1000, cuda.version % 1000 / 10),
                        "install one for CUDA 11.4 or later");
  TRY(CUDA(cuInit, 0));
  fork_reset_in_child(note_fork);
  return NULL;
}
