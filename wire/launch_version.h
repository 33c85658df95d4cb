// The versions of the record that a compiler passes with each launch.
#pragma once

enum {
  VERSION_SHORT = 1, // it ends after the trip count
  // The kernel takes its counted parameters alone. But clang 18 says this and means the next.
  VERSION_NO_ENVIRONMENT = 2,
  VERSION_ENVIRONMENT_FIRST = 3, // the kernel takes a launch environment before those
  // That is the last counted item, and a kernel of the CPU device takes the addresses of all its
  // arguments in one array.
  VERSION_ENVIRONMENT_LAST = 5,
};

// A uint32_t in an image for NVIDIA: the release that linked it. Other images have a comment.
#define RELEASE_SYMBOL "__ferry_release"
