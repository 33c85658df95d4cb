// Runs the user's program for a command that has more to do afterwards.
#pragma once

#include "command/words.h"

// Returns its wait status. Meanwhile a signal that is meant to stop the job goes to the program
// alone.
int child_run(Words *command);
// "exited with status 3", "was killed by SIGSEGV".
const char *child_outcome(int status);
// Ends as the program did, with its exit status or by its signal.
_Noreturn void child_pass_on(int status);
