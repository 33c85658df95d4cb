// The device runtime's own messages, on the host's standard error.
#pragma once

// `values` are the members of a struct.
void print_message(const char *format, const void *values);
// For text that LIBOMPTARGET_DEVICE_RTL_DEBUG turns on. That setting gives every image a mailbox,
// so an image in which this is only dead code gets none.
void print_debug_message(const char *format, const void *values);
