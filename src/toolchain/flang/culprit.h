// A crash of flang's names no line, so the source is compiled again with fewer directives.
#pragma once

#include "base/error.h"
#include "toolchain/flang/listing.h"
#include "toolchain/flang/messages.h"

typedef FlangOutcome CompileListing(const Listing *listing, const void *context);

// Names the first OpenMP directive with which `compile` crashes, or else only `path`.
MUST_USE Error *culprit_explain(const Listing *listing, const char *path, CompileListing *compile,
                                const void *context);
