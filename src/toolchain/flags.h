// The flags that make a stock compiler build for Ferry. `ferry cc` and `ferry flags` both take them
// from here, and nothing else, not even the environment, differs from a plain run of clang.
#pragma once

#include "toolchain/toolchain.h"

typedef enum { STEP_COMPILE = 1, STEP_LINK = 2 } Step;

// These go before the user's words, which override them. `steps` is a set of Step.
void flags_add_first(const Toolchain *toolchain, unsigned steps, Words *flags);
// The user's words, with each kept from the devices that it would stop or disturb.
void flags_add_users(const Toolchain *toolchain, const Words *words, Words *flags);
// These go after the user's words, so that none of those undoes them.
void flags_add_last(const Toolchain *toolchain, Words *flags);
// In place of both, for a run that preprocesses or checks syntax and makes no code.
void flags_add_for_scan(const Toolchain *toolchain, Words *flags);

// For each run of flang, before the user's words and after them.
void flags_add_first_for_flang(Words *flags);
void flags_add_last_for_flang(const Toolchain *toolchain, Words *flags);
// For a run of flang's front end, on the host's side or a device's.
void flags_add_passes(const Toolchain *toolchain, Words *flags);
// Makes the IR hold source lines, even without -g.
void flags_add_source_places(Words *flags);
// For `opt`, which instruments flang's bitcode for --check.
void flags_add_instrumentation_for_opt(Words *flags);
