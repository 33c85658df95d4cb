// Between `declare target` directives, clang makes the private copy of a global that a clause asks
// for, and then has the region use the global itself.
#pragma once

namespace clang {
class Decl;
} // namespace clang

// Ends the compiler if a function in `declaration` may write to a global in that way.
void refuse_private_globals(const clang::Decl *declaration);
