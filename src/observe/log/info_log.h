// LIBOMPTARGET_INFO and LIBOMPTARGET_DEBUG: lines on standard error about what the runtime does.
#pragma once

#include <stdint.h>

// Takes the bits of LIBOMPTARGET_INFO, to which the debug level adds its own. May be called again,
// from any thread.
void info_log_select(uint32_t bits);
// Lists what is mapped on each device, whatever is selected.
void info_log_tables(void);
