// Tells the checker what Fortran's library reads and writes. flang leaves it input and output, and
// those array assignments and intrinsics that it does not expand, which at -O0 are nearly all.
//
//                                          __ferry_check_fortran_array(%b, null, LIBRARY_READS)
//   call @_FortranAAssign(%a, %b, ...)  ->  call @_FortranAAssign(%a, %b, ...)
//                                          __ferry_check_fortran_array(%a, null, LIBRARY_WRITES)
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "passes/races/checked.h"
#include "wire/check_hooks.h"

#include <fnmatch.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#define PREFIX "_FortranA"

// A letter for each argument. The descriptors: `r` is read, `c` computed with and `w` written, and
// `m` is a mask for the first of those. `R` and `W` are addresses, whose size is the next argument
// unless the row gives it. The first row that matches counts.
static const struct {
  const char *pattern, *arguments;
  unsigned size;
} procedures[] = {
    {"Assign*", "wr"},
    {"*AllocateSource", "wr"},
    {"ShallowCopy*", "wr"},
    {"PushArrayConstructorValue", "-r"},
    {"RandomNumber", "w"},

    {"@(Sum|Product|Maxval|Minval|IAll|IAny|IParity)Dim", "-c---m"},
    {"@(Maxval|Minval)Character", "-r--m"},
    {"@(Sum|Product|Maxval|Minval|IAll|IAny|IParity)*", "c---m"},
    {"Cpp@(Sum|Product)*", "-c---m"},
    {"@(Maxloc|Minloc)Dim", "-c----m"},
    {"@(Maxloc|Minloc)*", "-c---m"},
    {"Findloc", "-rr---m"},
    {"FindlocDim", "-rr----m"},
    {"@(All|Any|Count|Parity|Norm2)Dim", "-c"},
    {"@(All|Any|Count|Parity|Norm2_*)", "c"},
    {"DotProduct*", "cc"},
    {"CppDotProduct*", "-cc"},
    {"Matmul?(Transpose)Direct*", "wcc"},
    {"Matmul*", "-cc"},

    {"@(Transpose|Reshape|Spread|Transfer?(Size)|Cshift?(Vector)|Eoshift?(Vector))", "-r"},
    {"Pack", "-rm"},
    {"Unpack", "-rrr"},
    {"@(Trim|Adjustl|Adjustr|Repeat)", "-r"},

    {"ioOutput@(Descriptor|DerivedType)", "-r"},
    {"ioInput@(Descriptor|DerivedType)", "-w"},
    {"ioOutputAscii", "-R"},
    {"ioInput@(Ascii|Integer)", "-W"},
    {"ioInputLogical", "-W", 1},
    {"ioInputReal32", "-W", 4},
    {"ioInput@(Real64|Complex32)", "-W", 8},
    {"ioInputComplex64", "-W", 16},
    {"ioBeginInternal@(List|Formatted)Input", "R"},
};

// An input statement that has failed says so, and writes no more.
static LLVMValueRef if_it_succeeds(LLVMBuilderRef builder, LLVMValueRef call,
                                   LLVMValueRef address) {
  if (LLVMTypeOf(call) != ir_int_type(1)) return address;
  return LLVMBuildSelect(builder, call, address, LLVMConstNull(ir_pointer_type()), "");
}

static LLVMBuilderRef after(LLVMValueRef call) {
  LLVMBuilderRef builder = ir_before(LLVMGetNextInstruction(call));
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
  return builder;
}

static LibraryUse use_of(char letter) {
  if (letter == 'w' || letter == 'W') return LIBRARY_WRITES;
  return letter == 'c' ? LIBRARY_COMPUTES : LIBRARY_READS;
}

static void tell(LLVMValueRef call, const char *letters, unsigned place, unsigned size) {
  LLVMValueRef address = LLVMGetOperand(call, place), mask = LLVMConstNull(ir_pointer_type());
  if (letters[place] == '-' || LLVMTypeOf(address) != ir_pointer_type()) return;
  LibraryUse use = use_of(letters[place]);
  LLVMBuilderRef builder = use == LIBRARY_WRITES ? after(call) : ir_before(call);
  if (use == LIBRARY_WRITES) address = if_it_succeeds(builder, call, address);
  if (strchr("RW", letters[place])) {
    LLVMValueRef bytes = size ? ir_int64(size) : LLVMGetOperand(call, place + 1);
    bytes = LLVMBuildIntCast2(builder, bytes, ir_int_type(64), false, "");
    ir_call(builder, ir_void_type(), "__ferry_check_fortran_bytes",
            ARGUMENTS(address, bytes, ir_int32(use)));
    return;
  }
  const char *masking = strchr(letters, 'm');
  if (masking && place == strspn(letters, "-")) mask = LLVMGetOperand(call, masking - letters);
  if (LLVMTypeOf(mask) == ir_pointer_type())
    ir_call(builder, ir_void_type(), "__ferry_check_fortran_array",
            ARGUMENTS(address, mask, ir_int32(use)));
}

static void tell_of_arguments(LLVMValueRef call, const char *name) {
  for (size_t i = 0; i < COUNT_OF(procedures); i++) {
    if (fnmatch(procedures[i].pattern, name, FNM_EXTMATCH) != 0) continue;
    const char *letters = procedures[i].arguments;
    if (strlen(letters) > LLVMGetNumArgOperands(call)) return;
    for (unsigned place = 0; letters[place]; place++)
      tell(call, letters, place, procedures[i].size);
    return;
  }
}

static void tell_of_call(LLVMValueRef call) {
  const char *name = ir_name(ir_callee(call)) + strlen(PREFIX);
  if (strcmp(name, "CopyInAssign") == 0)
    ir_call(after(call), ir_void_type(), "__ferry_check_fortran_copied_in",
            ARGUMENTS(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)));
  else if (strcmp(name, "CopyOutAssign") == 0)
    ir_call(ir_before(call), ir_void_type(), "__ferry_check_fortran_copying_out",
            ARGUMENTS(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)));
  else
    tell_of_arguments(call, name);
}

// What a kernel has linked of the library is instrumented with it. The attribute keeps the
// optimizer from loading what the program does not read.
void pass_library_arguments(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang") || !is_checked(module)) return;
  EACH_FUNCTION (function, module) {
    if (!LLVMIsDeclaration(function)) ir_add_attribute(function, "sanitize_address");
    EACH_INSTRUCTION (call, function)
      if (ir_calls(call, PREFIX) && LLVMIsDeclaration(ir_callee(call))) tell_of_call(call);
  }
}
