// The SELECTED_..._KIND functions. A mask has a bit for each kind that the compiler offers.
#include "device/library/fortran/strings.h"

enum { ALL_KINDS = -1 };

static bool is_offered(int kind, int mask) { return mask >> kind & 1; }

// An absent argument asks for nothing.
static int64_t demand(const void *value, int kind) {
  return value ? load_integer(value, (size_t)kind) : 0;
}

int ENTRY(SelectedIntKindMasked)(SOURCE_PARAMETERS, const void *range, int range_kind, int mask) {
  static const uint8_t ranges[] = {2, 4, 9, 18, 38};
  for (size_t i = 0; i < sizeof ranges; i++)
    if (demand(range, range_kind) <= ranges[i] && is_offered(1 << i, mask)) return 1 << i;
  return -1;
}

int ENTRY(SelectedIntKind)(SOURCE_PARAMETERS, const void *range, int range_kind) {
  return ENTRY(SelectedIntKindMasked)(file, line, range, range_kind, ALL_KINDS);
}

int ENTRY(SelectedLogicalKind)(SOURCE_PARAMETERS, const void *bits, int bits_kind) {
  for (int kind = 1; kind <= 8; kind *= 2)
    if (demand(bits, bits_kind) <= 8 * kind) return kind;
  return -1;
}

#define REAL_DEMANDS                                                                               \
  const void *precision, int precision_kind, const void *range, int range_kind, const void *radix, \
      int radix_kind

int ENTRY(SelectedRealKindMasked)(SOURCE_PARAMETERS, REAL_DEMANDS, int mask) {
  enum { LACKS_PRECISION = -1, LACKS_RANGE = -2, LACKS_BOTH_AT_ONCE = -4, LACKS_RADIX = -5 };
  static const struct Real {
    int kind, precision, range;
  } reals[] = {{2, 3, 4}, {3, 2, 37}, {4, 6, 37}, {8, 15, 307}, {10, 18, 4931}, {16, 33, 4931}};
  if (radix && demand(radix, radix_kind) != 2) return LACKS_RADIX;
  bool has_precision = false, has_range = false;
  for (const struct Real *real = reals; real < reals + sizeof reals / sizeof *reals; real++) {
    if (!is_offered(real->kind, mask)) continue;
    bool is_precise = demand(precision, precision_kind) <= real->precision;
    bool is_wide = demand(range, range_kind) <= real->range;
    if (is_precise && is_wide) return real->kind;
    has_precision |= is_precise;
    has_range |= is_wide;
  }
  if (has_precision && has_range) return LACKS_BOTH_AT_ONCE;
  return (has_precision ? 0 : LACKS_PRECISION) + (has_range ? 0 : LACKS_RANGE);
}

int ENTRY(SelectedRealKind)(SOURCE_PARAMETERS, REAL_DEMANDS) {
  return ENTRY(SelectedRealKindMasked)(file, line, precision, precision_kind, range, range_kind,
                                       radix, radix_kind, ALL_KINDS);
}

static bool is_named(String name, const char *capitals) {
  for (size_t i = 0; i < name.length || *capitals; i++) {
    uint32_t letter = character_at(name, i), wanted = *capitals ? (uint32_t)*capitals++ : ' ';
    if ((letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter) != wanted) return false;
  }
  return true;
}

int ENTRY(SelectedCharKind)(SOURCE_PARAMETERS, char *text, size_t length) {
  String name = {text, length, 1};
  if (is_named(name, "ASCII") || is_named(name, "DEFAULT")) return 1;
  if (is_named(name, "UCS-2")) return 2;
  return is_named(name, "ISO_10646") || is_named(name, "UCS-4") ? 4 : -1;
}
