// A kernel of the device runtime that copies a few bytes, in place of the GPU's copy engine:
//
//   void __ferry_courier(char *to, const char *from, uint64_t size)
//
// An engine of an NVIDIA GPU that finds the kernel before it unfinished looks again only after
// about 8 microseconds. Another kernel follows within 2, and can be part of a graph. The host's
// side is page-locked, and each byte has a thread.
#pragma once

#define COPY_KERNEL_SYMBOL "__ferry_courier"
enum { COPY_KERNEL_TEAM_SIZE = 256, COPY_KERNEL_MOST_BYTES = 16 << 10 };
