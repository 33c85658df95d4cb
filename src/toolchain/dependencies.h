// The list of a source's dependencies that -MD and -MMD write. clang puts only the host's headers
// in it, so a change to one that only a GPU's code includes would rebuild nothing.
#pragma once

#include "toolchain/command_line.h"

typedef struct {
  const char *path; // of the list; NULL if the line writes none
  bool has_phony_rules;
  int log; // a file in which each compilation names its headers
} Dependencies;

// Adds the flags that make the compiler write the log.
Dependencies dependencies_watch(CommandLine *line);
// Adds what the list lacks, once the compiler has succeeded. `extra` is one more file, or NULL.
void dependencies_complete(const Dependencies *dependencies, const char *extra);

// Takes temporary files out of the list that a linker has written for --dependency-file. A build
// system would miss them, and link again every time.
void dependencies_prune_link(const Words *line);
