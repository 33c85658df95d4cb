// ctype.h, in the "C" locale. glibc's macros read the tables, which run from -128 to 255.
#include "device/libc/libc.h"

// glibc's bits, on a little-endian host.
enum {
  IS_UPPER = 0x100,
  IS_LOWER = 0x200,
  IS_ALPHA = 0x400,
  IS_DIGIT = 0x800,
  IS_XDIGIT = 0x1000,
  IS_SPACE = 0x2000,
  IS_PRINT = 0x4000,
  IS_GRAPH = 0x8000,
  IS_BLANK = 0x1,
  IS_CNTRL = 0x2,
  IS_PUNCT = 0x4,
  IS_ALNUM = 0x8,
};

#define IN(c, first, last) ((c) >= (first) && (c) <= (last))
#define IS_LETTER(c) (IN(c, 'A', 'Z') || IN(c, 'a', 'z'))
#define CLASSES(c)                                                                                 \
  (IN(c, 'A', 'Z') * IS_UPPER | IN(c, 'a', 'z') * IS_LOWER | IS_LETTER(c) * IS_ALPHA |             \
   IN(c, '0', '9') * IS_DIGIT | (IN(c, '0', '9') || IN(LOWER(c), 'a', 'f')) * IS_XDIGIT |          \
   ((c) == ' ' || IN(c, '\t', '\r')) * IS_SPACE | IN(c, ' ', '~') * IS_PRINT |                     \
   ((c) == ' ' || (c) == '\t') * IS_BLANK | (IN(c, 0, 31) || (c) == 127) * IS_CNTRL |              \
   IN(c, '!', '~') * (IS_GRAPH | (IS_LETTER(c) || IN(c, '0', '9') ? IS_ALNUM : IS_PUNCT)))

#define ROW_4(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define ROW_16(f, c) ROW_4(f, c), ROW_4(f, (c) + 4), ROW_4(f, (c) + 8), ROW_4(f, (c) + 12)
#define ROW_64(f, c) ROW_16(f, c), ROW_16(f, (c) + 16), ROW_16(f, (c) + 32), ROW_16(f, (c) + 48)
#define ROW_128(f, c) ROW_64(f, c), ROW_64(f, (c) + 64)

#define TABLE(Type, name, f)                                                                       \
  OVERRIDABLE const Type *const *name(void) {                                                      \
    static const Type table[] = {ROW_128(f, -128), ROW_128(f, 0), ROW_128(f, 128)};                \
    static const Type *const middle = table + 128;                                                 \
    return &middle;                                                                                \
  }
TABLE(uint16_t, __ctype_b_loc, CLASSES)
TABLE(int32_t, __ctype_tolower_loc, LOWER)
TABLE(int32_t, __ctype_toupper_loc, UPPER)

#define TEST(name, bit)                                                                            \
  OVERRIDABLE int name(int c) { return (*__ctype_b_loc())[c] & (bit); }
TEST(isupper, IS_UPPER)
TEST(islower, IS_LOWER)
TEST(isalpha, IS_ALPHA)
TEST(isdigit, IS_DIGIT)
TEST(isxdigit, IS_XDIGIT)
TEST(isspace, IS_SPACE)
TEST(isprint, IS_PRINT)
TEST(isgraph, IS_GRAPH)
TEST(isblank, IS_BLANK)
TEST(iscntrl, IS_CNTRL)
TEST(ispunct, IS_PUNCT)
TEST(isalnum, IS_ALNUM)

OVERRIDABLE int tolower(int c) { return LOWER(c); }
OVERRIDABLE int toupper(int c) { return UPPER(c); }
