// Explains a fault in a kernel of the CPU device, in a copy back to memory that is write-protected,
// or where the host follows a simulator's address. Each would otherwise be a bare segmentation
// fault.
#pragma once

// Handles the signals that the program has left at their default. Any other fault, and any that the
// program handles, takes its usual course. Cheap after the first call.
void crash_watch(void);
