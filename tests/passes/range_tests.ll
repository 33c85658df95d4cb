; RUN: %opt -passes=ferry-range_tests %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define fp128 @f
; CHECK: call i128 @__ferry_to_quadruple(double %x)
; CHECK: call i128 @__ferry_quadruple_difference(
; CHECK: fmul fp128
; CHECK: fsub double
define fp128 @f(double %x, fp128 %lowest) {
  %wide = fpext double %x to fp128
  %above = fsub fp128 %wide, %lowest
  %square = fmul fp128 %above, %above
  %zero = fsub double %x, %x
  ret fp128 %square
}
!llvm.ident = !{!0}
!0 = !{!"flang version 22.1.0"}
