// A part of api.h: devices.
enum : unsigned {
  __FERRY_NAME(DeviceScheduleAuto) = 0,
  __FERRY_NAME(DeviceScheduleSpin) = 1,
  __FERRY_NAME(DeviceScheduleYield) = 2,
  __FERRY_NAME(DeviceScheduleBlockingSync) = 4,
  __FERRY_NAME(DeviceMapHost) = 8,
};
enum {
  __FERRY_NAME(ComputeModeDefault),
  __FERRY_NAME(ComputeModeExclusive),
  __FERRY_NAME(ComputeModeProhibited),
  __FERRY_NAME(ComputeModeExclusiveProcess),
};

__FERRY_CALL(GetDeviceCount)(int *count) { return ferry_cudart_count_devices(count); }
__FERRY_CALL(GetDevice)(int *number) { return ferry_cudart_get_device(number); }
__FERRY_CALL(SetDevice)(int number) { return ferry_cudart_set_device(number); }
__FERRY_CALL(DeviceSynchronize)() { return ferry_cudart_wait_for_device(__func__); }
__FERRY_CALL(ThreadSynchronize)() { return ferry_cudart_wait_for_device(__func__); }
__FERRY_CALL(DeviceReset)() { return ferry_cudart_reset_device(__func__); }

// A hint. Page-locked memory is always mapped.
__FERRY_CALL(SetDeviceFlags)(unsigned) { return FERRY_CUDA_SUCCESS; }

__FERRY_CALL(GetDeviceProperties)(FerryCudaProperties *properties, int number) {
  const FerryCudaProperties *known;
  __FERRY_REQUIRE(properties);
  __FERRY_TRY(ferry_cudart_describe_device(&known, number));
  *properties = *known;
  return FERRY_CUDA_SUCCESS;
}

__FERRY_CALL(DeviceGetAttribute)(int *value, __ferry_attribute attribute, int number) {
  const FerryCudaProperties *known;
  __FERRY_REQUIRE(value);
  __FERRY_TRY(ferry_cudart_describe_device(&known, number));
#define __FERRY_ATTRIBUTE(in_cuda, in_hip, number, field)                                          \
  case number: *value = (int)known->field; return FERRY_CUDA_SUCCESS;
  switch ((int)attribute) { __FERRY_ATTRIBUTES(__FERRY_ATTRIBUTE) }
#undef __FERRY_ATTRIBUTE
  return ferry_cudart_fail(FERRY_CUDA_INVALID_VALUE);
}

// No kernel can reach another device's memory. Copies between devices need no such access.
__FERRY_CALL(DeviceCanAccessPeer)(int *can, int number, int peer) {
  const FerryCudaProperties *known;
  __FERRY_REQUIRE(can);
  __FERRY_TRY(ferry_cudart_describe_device(&known, number));
  *can = 0;
  return ferry_cudart_describe_device(&known, peer);
}
__FERRY_CALL(DeviceEnablePeerAccess)(int, unsigned) {
  return ferry_cudart_fail(FERRY_CUDA_NO_PEER_ACCESS);
}
