// The packager puts the code that one source has for each device into a container.
#pragma once

#include "command/words.h"

// Runs the packager's command line, for any paths, with one container to each image.
bool packager_run(Words *command);
// The shim for the packager. Returns the exit status.
int shim_packager(const char *name, char **arguments);
