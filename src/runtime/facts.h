// The numbers that describe a device to a user.
#pragma once

#include "runtime/device.h"

enum { MOST_DEVICE_FACTS = 64 };

typedef struct {
  DeviceFact items[MOST_DEVICE_FACTS];
  size_t count;
} DeviceFacts;

// The device may be closed. What its driver does not answer is left out.
DeviceFacts device_facts(const Device *device);
