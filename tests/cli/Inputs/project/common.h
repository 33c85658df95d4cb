#pragma once

#include <omp.h>
#include <stdio.h>

// Each returns 1 if its kernel ran on a device.
#ifdef __cplusplus
extern "C" {
#endif
int in_static(void);
int in_shared(void);
#ifdef __cplusplus
}
#endif
