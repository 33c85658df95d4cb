#include "image/amd_target.h"

#include <stdio.h>
#include <string.h>

static Error *malformed(void) {
  return error_advise(error_new(ERROR_INVALID, "that is not the name of an AMD GPU"),
                      "give a processor and any features, as in gfx942 or gfx90a:sramecc+:xnack-");
}

// "gfx90a", or a family such as "gfx9-4-generic".
static bool is_processor(const char *name) {
  if (!text_starts_with(name, "gfx")) return false;
  const char *number = name + strlen("gfx");
  if (strcmp(number + strspn(number, "0123456789-"), "generic") == 0) return *number != 'g';
  size_t digits = strspn(number, "0123456789abcdef");
  return !number[digits] && (digits == 3 || digits == 4);
}

// Moves *rest past ":NAME+" or ":NAME-", unless the feature was given before.
static bool take_feature(const char **rest, const char *name, AmdFeature *feature) {
  if (*feature != FEATURE_ANY || !text_starts_with(*rest, name)) return false;
  char sign = (*rest)[strlen(name)];
  if (sign != '+' && sign != '-') return false;
  *feature = sign == '+' ? FEATURE_ON : FEATURE_OFF;
  *rest += strlen(name) + 1;
  return true;
}

Error *amd_target_parse(const char *id, AmdTarget *target) {
  static const char *const triples[] = {"amdgcn-amd-amdhsa--", "amdgcn-amd-amdhsa-unknown-"};
  for (size_t i = 0; i < COUNT_OF(triples); i++)
    if (text_starts_with(id, triples[i])) id += strlen(triples[i]);
  size_t length = strcspn(id, ":");
  *target = (AmdTarget){0};
  if (length >= sizeof target->processor) return malformed();
  memcpy(target->processor, id, length);
  const char *rest = id + length;
  while (take_feature(&rest, ":sramecc", &target->sramecc) ||
         take_feature(&rest, ":xnack", &target->xnack)) {
  }
  return !*rest && is_processor(target->processor) ? NULL : malformed();
}

Text amd_target_name(const AmdTarget *target) {
  static const char *const sramecc[] = {"", ":sramecc-", ":sramecc+"};
  static const char *const xnack[] = {"", ":xnack-", ":xnack+"};
  return text_format("%s%s%s", target->processor, sramecc[target->sramecc], xnack[target->xnack]);
}

static const struct {
  const char *name, *members;
} families[] = {
    {"gfx9-generic", " gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c "},
    {"gfx9-4-generic", " gfx942 gfx950 "},
    {"gfx10-1-generic", " gfx1010 gfx1011 gfx1012 gfx1013 "},
    {"gfx10-3-generic", " gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 "},
    {"gfx11-generic", " gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 "},
    {"gfx12-generic", " gfx1200 gfx1201 "},
};

bool amd_processor_runs_on(const char *built_for, const char *gpu) {
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (strcmp(built_for, families[i].name) == 0)
      return strstr(families[i].members, text_format(" %s ", gpu).chars) != NULL;
  return strcmp(built_for, gpu) == 0;
}
