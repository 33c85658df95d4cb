// Adds up what the program does and keeps a timeline of it, for `ferry profile` and for
// LIBOMPTARGET_PROFILE. A process that never offloads writes nothing.
#pragma once

// Each does nothing unless a setting asks for a profile. Trouble gives a warning, and no profile.
void profiler_start(void);
void profiler_finish(void);
