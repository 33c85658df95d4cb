// The LLVMs that Ferry was built for, one of a release at most. releases.cmake leaves in each one's
// folder a link to its clang, the first line that it gave for --version, its triple and its
// sysroot.
#pragma once

#include "releases/release.h"

// Ferry's folder for the release, which may not exist.
const char *built_support_folder(const Release *release);

// That line, or NULL if Ferry was built for no LLVM of the release.
const char *built_version(const Release *release);

// The host that it builds for by default, or NULL likewise.
const char *built_triple(const Release *release);

// The sysroot that its configuration file names, from the folder of its tools, or NULL.
const char *built_sysroot(const Release *release);

// The real path of that clang, or NULL if there was none or it is gone.
const char *built_clang(const Release *release);

// The release whose clang is the file at `path`, or NULL.
const Release *built_release_at(const char *path);

// For a remedy, such as "22, 19".
const char *built_numbers(void);
