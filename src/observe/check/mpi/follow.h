// Counts the buffers that a program gives to MPI as read and written.
#pragma once

#include "observe/check/mpi/call.h"

// As call_mpi in CheckLink.
int mpi_follow(MpiCall *call);
