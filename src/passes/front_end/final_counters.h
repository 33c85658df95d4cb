// In a collapsed nest where a loop's bounds depend on an outer counter, clang gives every run of
// that loop the length of the longest and skips the surplus. The counter's final value, which
// lastprivate and `simd` hand out, includes the surplus:
//
//   for (i = 0; i < 10; i++)
//     for (k = i; k < 12; k++)      k ends as 22, not 12
#pragma once

namespace clang {
class OMPLoopDirective;
} // namespace clang

// Gives such counters in `nest` the value that sequential loops leave. Ends the compiler if
// a value is asked for that it cannot compute. Must run before the code generator.
void repair_final_counters(clang::OMPLoopDirective *nest);
