// What a build folder remembers of the environment in which it was configured.
//
// CMake, Meson and autoconf keep a compiler's name and flags, and forget its variables. But each
// tries the compiler while it configures, in a way that can be told from a build. Such a *probe*
// leaves a record in the folder, and later commands at or below the folder read it.
#pragma once

#include "base/error.h"

typedef struct {
  const char *value;  // NULL if none is on record
  const char *folder; // the build folder that holds it
} Recorded;

// NULL unless this command is a probe.
const char *build_folder_being_probed(void);
// Records a variable's value, if this command is a probe. NULL stands for an unset variable, which
// leaves the record of a folder that has been configured before. A change to that record makes the
// folder's objects out of date.
void build_folder_record(const char *variable, const char *value);
// From the nearest build folder round the current one that has the variable on record.
Recorded build_folder_recall(const char *variable);
