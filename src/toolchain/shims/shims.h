// A shim is the `ferry` command under the name of a tool that clang runs. The flags lead
// clang to the shim, which does what no flag can and runs the real tool. They lie in
// lib/ferry/shims.
#pragma once

// Does not return if `name` is a shim's.
void shim_run_if_named(const char *name, char **arguments);
