// Which arguments of each function of MPI are buffers, and how much of them it uses.
#pragma once

#include "observe/check/mpi/buffers.h"

typedef void Shape(const MpiCall *call, Buffers *buffers);

// NULL for a function that has no buffers.
Shape *mpi_shape_of(MpiFunction function);
