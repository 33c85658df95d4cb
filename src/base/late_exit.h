// Keeps a driver working until the program's exit handlers and destructors have run.
//
// A driver registers an exit handler when it starts, and handlers run newest first. Started on
// demand, it would shut down before the destructor of a global object could unmap that object's
// data. So its handlers are held back until the driver's own library is finalized, which is when
// they run in a program that starts the driver from a constructor.
#pragma once

#include "base/error.h"

// For a library from dlopen, before it is started.
MUST_USE Error *late_exit_arrange(void *library);
