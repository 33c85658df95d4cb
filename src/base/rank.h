// This process's place in an MPI job, as its launcher put it in the environment. MPI itself is
// never called, so the answer is there before MPI_Init. Nothing here allocates.
#pragma once

enum { NO_RANK = -1 };

// Counted across the job, and on this machine alone. Both are NO_RANK if no launcher is known.
int rank_in_job(void);
int rank_on_machine(void);
// How many ranks the job has; 1 if that is unknown.
int rank_count(void);
