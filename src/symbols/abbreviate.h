// Shortens a function's demangled name without losing the name proper.
#pragma once

#include "base/text.h"

// Leaves out, as far as it must to fit `width` bytes: the result's type, the parameters, the
// template arguments from the innermost outwards, and the outer scopes. The rest may still be
// wider.
//
//   void ns::solve<std::pair<int, int> >(int, int)  ->  ns::solve<std::pair<...> >(...)
Text abbreviate(const char *name, size_t width);
