// Lets flang use an MPI library that was built with gfortran. The two call procedures alike, but
// flang can read neither gfortran's modules nor some options that the library's wrapper passes.
#pragma once

#include "command/words.h"

// Takes those options out. If the line's -I folders have gfortran's module `mpi`, puts one that is
// made from mpif.h before them, which lasts until the command exits.
void mpi_adapt_line(const char *flang, Words *line);
