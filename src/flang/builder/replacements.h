// In a device's compilation, LLVM's OpenMP builder drops a loop's clauses and its barrier, and
// reduces a descriptor in place of its array. No FIR avoids that, and it leaves no trace that a
// pass could mend. So flang's imports of those functions are bound to Ferry's own, and so are the
// two that give the early repairs their turns.
#pragma once

// For the rest of the process.
void replace_openmp_builder();
