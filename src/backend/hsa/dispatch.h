// Launching a kernel: its block of arguments, and its packet.
#pragma once

#include "backend/backend.h"

Error *dispatch_launch(BackendDevice *, BackendStream *, BackendKernel *, const Launch *launch);
size_t dispatch_packed_size(const Image *image, const char *name, BackendKernel *kernel);
Error *dispatch_resident_teams(BackendDevice *, BackendKernel *, unsigned team_size,
                               size_t shared_size, unsigned *teams);
