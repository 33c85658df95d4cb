// CUDA's error codes, which HIP shares: X(constant, name after the language's, number, text).
#pragma once

#define FERRY_CUDA_STATUSES(X)                                                                     \
  X(SUCCESS, Success, 0, "no error")                                                               \
  X(INVALID_VALUE, ErrorInvalidValue, 1, "invalid argument")                                       \
  X(OUT_OF_MEMORY, ErrorMemoryAllocation, 2, "out of memory")                                      \
  X(INITIALIZATION, ErrorInitializationError, 3, "initialization error")                           \
  X(UNLOADING, ErrorCudartUnloading, 4, "driver shutting down")                                    \
  X(INVALID_CONFIGURATION, ErrorInvalidConfiguration, 9, "invalid configuration argument")         \
  X(INVALID_PITCH, ErrorInvalidPitchValue, 12, "invalid pitch argument")                           \
  X(INVALID_SYMBOL, ErrorInvalidSymbol, 13, "invalid device symbol")                               \
  X(INVALID_POINTER, ErrorInvalidDevicePointer, 17, "invalid device pointer")                      \
  X(INVALID_DIRECTION, ErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")       \
  X(OLD_DRIVER, ErrorInsufficientDriver, 35,                                                       \
    "CUDA driver version is insufficient for CUDA runtime version")                                \
  X(UNAVAILABLE, ErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable") \
  X(INVALID_KERNEL, ErrorInvalidDeviceFunction, 98, "invalid device function")                     \
  X(NO_DEVICE, ErrorNoDevice, 100, "no CUDA-capable device is detected")                           \
  X(INVALID_DEVICE, ErrorInvalidDevice, 101, "invalid device ordinal")                             \
  X(NO_IMAGE, ErrorNoKernelImageForDevice, 209,                                                    \
    "no kernel image is available for execution on the device")                                    \
  X(NO_PEER_ACCESS, ErrorPeerAccessUnsupported, 217,                                               \
    "peer access is not supported between these two devices")                                      \
  X(INVALID_HANDLE, ErrorInvalidResourceHandle, 400, "invalid resource handle")                    \
  X(NOT_READY, ErrorNotReady, 600, "device not ready")                                             \
  X(ILLEGAL_ADDRESS, ErrorIllegalAddress, 700, "an illegal memory access was encountered")         \
  X(OUT_OF_RESOURCES, ErrorLaunchOutOfResources, 701, "too many resources requested for launch")   \
  X(TIMEOUT, ErrorLaunchTimeout, 702, "the launch timed out and was terminated")                   \
  X(HAS_PEER_ACCESS, ErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")         \
  X(ASSERTION, ErrorAssert, 710, "device-side assert triggered")                                   \
  X(REGISTERED, ErrorHostMemoryAlreadyRegistered, 712,                                             \
    "part or all of the requested memory range is already mapped")                                 \
  X(NOT_REGISTERED, ErrorHostMemoryNotRegistered, 713,                                             \
    "pointer does not correspond to a registered memory region")                                   \
  X(STACK, ErrorHardwareStackError, 714, "hardware stack error")                                   \
  X(ILLEGAL_INSTRUCTION, ErrorIllegalInstruction, 715, "an illegal instruction was encountered")   \
  X(MISALIGNED, ErrorMisalignedAddress, 716, "misaligned address")                                 \
  X(ADDRESS_SPACE, ErrorInvalidAddressSpace, 717,                                                  \
    "operation not supported on global/shared address space")                                      \
  X(INVALID_JUMP, ErrorInvalidPc, 718, "invalid program counter")                                  \
  X(LAUNCH_FAILURE, ErrorLaunchFailure, 719, "unspecified launch failure")                         \
  X(NOT_PERMITTED, ErrorNotPermitted, 800, "operation not permitted")                              \
  X(NOT_SUPPORTED, ErrorNotSupported, 801, "operation not supported")                              \
  X(UNKNOWN, ErrorUnknown, 999, "unknown error")

typedef enum {
#define FERRY_CUDA_STATUS_ROW(constant, name, number, text) FERRY_CUDA_##constant = (number),
  FERRY_CUDA_STATUSES(FERRY_CUDA_STATUS_ROW)
#undef FERRY_CUDA_STATUS_ROW
} FerryCudaStatus;
