// Which warnings to print, so that a loop floods neither the terminal nor memory. Thread-safe.
//
// Warnings are of one kind if they differ only in their numbers and addresses. Each kind has its
// own allowance, so a flood of one hides no other.
#pragma once

#include "base/error.h"

typedef enum {
  MENTION_NONE,  // it has been printed, or its kind has had its allowance
  MENTION_FIRST, // print it
  MENTION_LAST,  // print it, and say that no more of its kind will follow
} Mention;

Mention warnings_note(const Error *error);
// Prints it as `mention` says. `outcome` may be NULL.
void warnings_print(Mention mention, const Error *error, const char *outcome);
