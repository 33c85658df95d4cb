#include "device/support/services.h"

Services CONSTANT __ferry_services;
__attribute__((used, retain, visibility("protected"))) const uint32_t __ferry_services_version =
    SERVICES_VERSION;
