// AMD's target ids, such as "gfx90a:sramecc+:xnack-": a processor, and the features that code for
// it needs, or that a GPU has, on or off.
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef enum { FEATURE_ANY, FEATURE_OFF, FEATURE_ON } AmdFeature;

typedef struct {
  char processor[24]; // "gfx942", "gfx11-generic"
  AmdFeature sramecc, xnack;
} AmdTarget;

// `id` may follow its triple, as in "amdgcn-amd-amdhsa--gfx942".
MUST_USE Error *amd_target_parse(const char *id, AmdTarget *target);
// With the features in their usual order.
Text amd_target_name(const AmdTarget *target);
// Whether code for the processor `built_for`, which may stand for a family, runs on `gpu`.
bool amd_processor_runs_on(const char *built_for, const char *gpu);
