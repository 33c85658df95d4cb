// Which release of LLVM built a binary. That matters only for code that has not been through the
// passes, where two releases mean different things by the same arguments.
#pragma once

#include "openmp/registry.h"

// Sets the release of a binary that has its images. Fails if the binary was linked against the
// runtime of a release that Ferry does not know.
MUST_USE Error *origin_note(Binary *binary);
// Whether its compiler has none, or it was built for LLVM's runtime.
bool origin_lacks_passes(const Binary *binary);

// The release of the code at `address`, or else of any binary. NULL if none can be told.
const Release *origin_of(const void *address);
