#pragma once

// Everything else in the library is hidden. exports.map gives these their symbol version.
#define EXPORT __attribute__((visibility("default")))

// For a routine that libomp has too, and passes on to the next library that has it. Under
// `ferry run` this one comes before libomp, so it has to answer to libomp's version itself.
#define ALSO_AS_LIBOMP(name)                                                                       \
  EXPORT extern __typeof__(name) name##_of_libomp __attribute__((alias(#name)));                   \
  __asm__(".symver " #name "_of_libomp, " #name "@VERSION, remove\n"                               \
          ".symver " #name ", " #name "@@VERS1.0, remove")
