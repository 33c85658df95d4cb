// A variant is a faster copy of a kernel that is right only on some terms, which the host checks at
// each launch. Programs carry their variants with them, so nothing here changes its meaning.
//
// The variants of "k" are "k_variant_1" and so on, and the last whose terms hold is launched. Each
// has the constant "k_variant_1_terms", which is an array of steps for the host to take in order.
#pragma once

#include <stdint.h>

#define VARIANT_INFIX "_variant_"
#define TERMS_SUFFIX "_terms"

enum { MOST_VARIANTS = 4, MOST_STEPS = 255, MOST_RECIPROCALS = 8 };
enum { MOST_ADDED_ARGUMENTS = 2 * MOST_RECIPROCALS + 2 };

// Of a covered loop, with the idle threads of its last teams. Their numbers then fit 31 bits.
enum { MOST_COVERED_ITERATIONS = 1 << 30 };

// A step's operands a, b and c are the results of earlier steps. A host that does not know a kind
// does not use the variant.
typedef enum {
  STEP_CONSTANT,
  STEP_ARGUMENT, // the one that `constant` numbers
  STEP_TEAM_SIZE,

  STEP_COPY,
  STEP_EXTEND_SIGN,
  STEP_ADD,
  STEP_SUBTRACT,
  STEP_MULTIPLY,
  STEP_DIVIDE,
  STEP_DIVIDE_SIGNED,
  STEP_REMAINDER,
  STEP_REMAINDER_SIGNED,
  STEP_AND,
  STEP_OR,
  STEP_XOR,
  STEP_SHIFT_LEFT,
  STEP_SHIFT_RIGHT,
  STEP_SHIFT_RIGHT_SIGNED,
  STEP_IS_EQUAL,
  STEP_IS_LESS,
  STEP_IS_LESS_SIGNED,
  STEP_SELECT, // a ? b : c

  // The rest are the terms themselves, and have no result.
  STEP_REQUIRE, // a is not 0
  // The arguments in the set a point at mappings, and none in the set b shares its mapping.
  STEP_REQUIRE_DISTINCT,
  // The grid has a thread for each of a iterations. `constant` is a Cover.
  STEP_COVER,
  // With p for b, and s for the least shift with a <= 2^s, a is from 1 to 2^min(p, 63). Adds the
  // arguments 2^(p + s) / a + 1 and s, of which `constant` numbers the first. For p = 63, s >= 1.
  STEP_PASS_RECIPROCAL,
  // The count to cover is the one that the host's code has computed, which is added as an argument
  // after those. It takes more than one team. The variant compares it with its own.
  STEP_GUESS_COUNT,
  // A warp stands for each of the kernel's threads. `constant` is a Warps.
  STEP_WARPS,
} TermStepKind;

// What a variant's warps stand for.
typedef enum {
  NO_WARPS,
  WARPS_FOR_THREADS, // of a combined loop
  WARPS_FOR_TEAMS,   // of a serial kernel, whose block is one warp
  WARPS_FOR_RUNS,    // the same, and their lanes share the iterations of the kernel's own loop
} Warps;

// With the last three, a block stands for several teams, which pays only in a long loop.
typedef enum {
  COVER_WITH_ALL_TEAMS, // the kernel can tell how many there are
  COVER_WITH_FEWEST_TEAMS,
  COVER_IN_TWOS,
  COVER_IN_FOURS,
  COVER_IN_TURN, // the host adds their number as the last argument
} Cover;

// Values are extended with zeros.
typedef struct {
  uint8_t kind;
  uint8_t bits, operand_bits; // of the result, and of a
  uint8_t a, b, c;
  uint8_t unused[2];
  uint64_t constant;
} TermStep;
_Static_assert(sizeof(TermStep) == 16, "images hold it");
