// Tells a slip of the fingers from a different word.
#pragma once

#include <stddef.h>

// The fewest letters to add, drop, change or swap with a neighbour, whatever their case. SIZE_MAX
// if either word is longer than 63 bytes.
size_t spelling_distance(const char *typed, const char *meant);
