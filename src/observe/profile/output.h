// Where this process's profile goes. The caller does any locking.
#pragma once

#include "observe/profile/stored/store.h"

// Settles the paths before the program can change its folder, and checks that they can be written.
MUST_USE Error *profile_output_prepare(void);
// `age` is how long ago the profile's time began.
MUST_USE Error *profile_output_open(ProfileStore *store, uint64_t age);
// Writes the trace, if LIBOMPTARGET_PROFILE asks for one.
MUST_USE Error *profile_output_write_trace(const ProfileStore *store);
