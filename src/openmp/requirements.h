// The requires directive.
#pragma once

#include "runtime/device.h"

// Fails with ERROR_UNAVAILABLE if the device lacks something that the program requires.
MUST_USE Error *requirements_check_device(const Device *device);
// Fails with ERROR_INVALID if one part of the program requires what another does not.
MUST_USE Error *requirements_check_agreement(void);
