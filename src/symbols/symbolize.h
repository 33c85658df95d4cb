// From a return address to the source of its call. Thread-safe, and slow: remember the answers.
#pragma once

#include "symbols/source.h"

// Gives the call's place, and then that of each call through which it was inlined; `name` is the
// function. Returns how many there are, which is 0 without debug information or without libdw.
size_t symbolize(const void *return_address, SourcePlace *places, size_t room);
