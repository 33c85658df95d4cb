#include "passes/check/fortran_names.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

// By the start of the symbol, for what is no intrinsic or is spelled otherwise. The first fit
// counts.
// clang-format off
static const struct {
  const char *start, *name;
} names[] = {
    {"ioBeginExternal", "READ from an external unit"}, {"ioBeginUnformatted", "READ from an external unit"},
    {"ioBeginOpen", "OPEN"}, {"ioBeginClose", "CLOSE"}, {"ioBeginInquire", "INQUIRE"},
    {"ioBeginWait", "WAIT"}, {"ioSetAsynchronous", "ASYNCHRONOUS="}, {"ioGetAsynchronous", "ID="},
    {"ioOutputNamelist", "NAMELIST output"}, {"ioInputNamelist", "NAMELIST input"},
    {"ioSet"}, {"ioGet"}, {"ioInquire"},
    {"Pause", "PAUSE"}, {"FailImage", "FAIL IMAGE"}, {"ArgumentCount", "COMMAND_ARGUMENT_COUNT"},
    {"GetEnvVariable", "GET_ENVIRONMENT_VARIABLE"}, {"SystemClock", "SYSTEM_CLOCK"},
    {"RandomSeed", "RANDOM_SEED"}, {"IAll", "IALL"}, {"IAny", "IANY"}, {"IParity", "IPARITY"},
    {"RRSpacing", "RRSPACING"}, {"Norm2", "NORM2"}, {"Matmul", "MATMUL"}, {"FPow", "**"},
    {"cqpow", "**"}, {"Pow", "**"}, {"CPow", "**"}, {"Atan2", "ATAN2"}, {"Log10", "LOG10"},
    {"fetestexcept", "IEEE_GET_FLAG"}, {"feclearexcept", "IEEE_SET_FLAG"},
    {"fegetexcept", "IEEE_GET_HALTING_MODE"}, {"feenableexcept", "IEEE_SET_HALTING_MODE"},
    {"fedisableexcept", "IEEE_SET_HALTING_MODE"}, {"SupportHalting", "IEEE_SUPPORT_HALTING"},
    {"GetUnderflowMode", "IEEE_GET_UNDERFLOW_MODE"}, {"SetUnderflowMode", "IEEE_SET_UNDERFLOW_MODE"},
    {"Tgamma", "GAMMA"}, {"Lgamma", "LOG_GAMMA"},
};
// clang-format on

static bool starts_type(const char *text) {
  static const char *const types[] = {"Integer", "Unsigned", "Real", "Complex", "F128"};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (text_starts_with(text, types[i]) && !isalpha(text[strlen(types[i])])) return true;
  return !isalpha(*text);
}

// CppDotProductComplex16 is DOT_PRODUCT, and CSqrtF128 is SQRT.
static Text spelled(const char *stem) {
  if (text_starts_with(stem, "Cpp")) stem += strlen("Cpp");
  if (*stem == 'C' && isupper(stem[1])) stem++;
  Text name = {""};
  for (char *end = name.chars; !starts_type(stem) && end < name.chars + sizeof name.chars - 2;
       stem++) {
    if (isupper(*stem) && end > name.chars) *end++ = '_';
    *end++ = (char)toupper(*stem);
  }
  return name;
}

static bool is_for_one_kind(const char *stem) {
  return stem[strcspn(stem, "0123456789")] || text_starts_with(stem, "cqpow");
}

static Error *refusal(const char *name, const char *stem) {
  if (is_for_one_kind(stem))
    return error_advise(error_new(ERROR_INVALID, "a GPU has no %s for this type and kind", name),
                        "use integers of up to 8 bytes, and reals of kind 4 or 8");
  return error_advise(error_new(ERROR_INVALID, "a kernel cannot use %s", name),
                      "do that outside the target region, and map what the kernel needs of it");
}

Error *fortran_refusal(const char *symbol) {
  const char *stem = symbol + strnlen(symbol, strlen("_FortranA"));
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (text_starts_with(stem, names[i].start))
      return names[i].name ? refusal(names[i].name, stem) : NULL;
  return refusal(spelled(stem).chars, stem);
}
