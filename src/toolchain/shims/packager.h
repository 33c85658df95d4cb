// The packager puts each device's code of one source into a container. Its option --image is a list
// between commas, so it cannot take a path that has one, and clang names its temporary files after
// the source.
#pragma once

#include "command/words.h"

// Gives each such file of the packager's command line a second name, until this process exits.
void packager_rename_files(Words *command);
// The shim for the packager. Returns the exit status.
int shim_packager(const char *name, char **arguments);
