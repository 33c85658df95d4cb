// The device's view of what the host provides: see wire/services.h.
#pragma once

#include "device/primitives.h"
#include "wire/services.h"

extern Services DECLARED_CONSTANT __ferry_services;
