// Launching a kernel: its block of arguments, and its packet.
#pragma once

#include "backend/backend.h"

Error *dispatch_launch(BackendDevice *, BackendStream *, BackendKernel *, const Launch *launch);
Error *dispatch_list_parameters(const Image *image, const char *name, BackendKernel *kernel,
                                Parameters *parameters);
Error *dispatch_resident_teams(BackendDevice *, BackendKernel *, unsigned team_size,
                               size_t shared_size, unsigned *teams);
