// Corrects which variables flang's analysis makes private where no clause says so. Its lowering
// cannot be told apart from a clause's afterwards, or crashes, so this runs between the two.
#pragma once

#include <functional>

namespace Fortran::semantics {
class Scope;
}

// `file` gives the outermost scope. It is called once flang has analysed the source.
void correct_sharing_before_lowering(std::function<Fortran::semantics::Scope &()> file);
