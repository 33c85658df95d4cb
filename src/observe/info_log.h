// LIBOMPTARGET_INFO: a line on standard error for each event of the chosen kinds.
#pragma once

#include <stdint.h>

// May be called again, from any thread.
void info_log_select(uint32_t bits);
