// Other processes, such as those that started this one, as far as /proc shows them.
#pragma once

#include <unistd.h>

typedef struct {
  const char *name;     // as it was called; NULL if there is no such process
  const char *program;  // the file that it really runs, or ""
  const char *identity; // differs even where a number is used again
  pid_t parent;
} Process;

Process process_numbered(pid_t number);
