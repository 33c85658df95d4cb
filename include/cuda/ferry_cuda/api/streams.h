// A part of api.h: streams and events.
typedef FerryCudaStream __FERRY_NAME(Stream_t);
typedef FerryCudaEvent __FERRY_NAME(Event_t);
typedef FerryCudaCallback __FERRY_NAME(StreamCallback_t);
typedef void (*__FERRY_NAME(HostFn_t))(void *argument);

enum : unsigned {
  __FERRY_NAME(StreamDefault) = 0,
  __FERRY_NAME(StreamNonBlocking) = FERRY_CUDA_STREAM_NON_BLOCKING,
  __FERRY_NAME(EventDefault) = 0,
  __FERRY_NAME(EventBlockingSync) = FERRY_CUDA_EVENT_SLEEPS,
  __FERRY_NAME(EventDisableTiming) = FERRY_CUDA_EVENT_UNTIMED,
  __FERRY_NAME(EventWaitDefault) = 0,
};

__FERRY_CALL(StreamCreate)(FerryCudaStream *stream) {
  return ferry_cudart_create_stream(__func__, stream, 0);
}
__FERRY_CALL(StreamCreateWithFlags)(FerryCudaStream *stream, unsigned flags) {
  return ferry_cudart_create_stream(__func__, stream, flags);
}
__FERRY_CALL(StreamDestroy)(FerryCudaStream stream) { return ferry_cudart_destroy_stream(stream); }
__FERRY_CALL(StreamGetFlags)(FerryCudaStream stream, unsigned *flags) {
  return ferry_cudart_get_stream_flags(__func__, __ferry_choose(stream), flags);
}

// There is one priority, to which any other is clamped.
__FERRY_CALL(DeviceGetStreamPriorityRange)(int *least, int *greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = 0;
  return FERRY_CUDA_SUCCESS;
}
__FERRY_CALL(StreamCreateWithPriority)(FerryCudaStream *stream, unsigned flags, int) {
  return ferry_cudart_create_stream(__func__, stream, flags);
}
__FERRY_CALL(StreamGetPriority)(FerryCudaStream, int *priority) {
  __FERRY_REQUIRE(priority);
  *priority = 0;
  return FERRY_CUDA_SUCCESS;
}

__FERRY_CALL(StreamQuery)(FerryCudaStream stream) {
  return ferry_cudart_query_stream(__func__, __ferry_choose(stream));
}
__FERRY_CALL(StreamSynchronize)(FerryCudaStream stream) {
  return ferry_cudart_wait_for_stream(__func__, __ferry_choose(stream));
}
__FERRY_CALL(StreamWaitEvent)(FerryCudaStream stream, FerryCudaEvent event, unsigned = 0) {
  return ferry_cudart_order_after(__func__, __ferry_choose(stream), event);
}
__FERRY_CALL(LaunchHostFunc)(FerryCudaStream stream, void (*function)(void *), void *argument) {
  return ferry_cudart_add_function(__func__, __ferry_choose(stream), function, argument);
}
__FERRY_CALL(StreamAddCallback)(FerryCudaStream stream, FerryCudaCallback callback, void *argument,
                                unsigned flags) {
  __FERRY_REQUIRE(!flags);
  return ferry_cudart_add_callback(__func__, __ferry_choose(stream), callback, argument);
}

__FERRY_CALL(EventCreate)(FerryCudaEvent *event, unsigned flags = 0) {
  return ferry_cudart_create_event(__func__, event, flags);
}
__FERRY_CALL(EventCreateWithFlags)(FerryCudaEvent *event, unsigned flags) {
  return ferry_cudart_create_event(__func__, event, flags);
}
__FERRY_CALL(EventDestroy)(FerryCudaEvent event) { return ferry_cudart_destroy_event(event); }
__FERRY_CALL(EventRecord)(FerryCudaEvent event, FerryCudaStream stream = nullptr) {
  return ferry_cudart_record(__func__, event, __ferry_choose(stream));
}
__FERRY_CALL(EventQuery)(FerryCudaEvent event) { return ferry_cudart_query_event(__func__, event); }
__FERRY_CALL(EventSynchronize)(FerryCudaEvent event) {
  return ferry_cudart_wait_for_event(__func__, event);
}
__FERRY_CALL(EventElapsedTime)(float *milliseconds, FerryCudaEvent start, FerryCudaEvent end) {
  return ferry_cudart_time_between(__func__, milliseconds, start, end);
}
