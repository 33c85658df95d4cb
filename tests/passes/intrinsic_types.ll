; RUN: %opt -passes=ferry-intrinsic_types %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @kernel
; CHECK: @__ferry_intrinsic_Assign(ptr %unknown, ptr %reals)
; CHECK-NEXT: @_FortranAAssign(ptr %unknown, ptr %derived)
; CHECK-NEXT: @_FortranAAssign(ptr %unknown, ptr %unknown)
; CHECK-NEXT: @_FortranAPack(ptr %derived, ptr %reals)
define void @kernel(ptr %unknown) {
  %reals = alloca {ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]]}
  %derived = alloca {ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64]}
  call void @_FortranAAssign(ptr %unknown, ptr %reals)
  call void @_FortranAAssign(ptr %unknown, ptr %derived)
  call void @_FortranAAssign(ptr %unknown, ptr %unknown)
  call void @_FortranAPack(ptr %derived, ptr %reals)
  ret void
}

declare void @_FortranAAssign(ptr, ptr)
declare void @_FortranAPack(ptr, ptr)
!llvm.ident = !{!0}
!0 = !{!"flang version 22.1.0"}
