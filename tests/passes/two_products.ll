; RUN: %opt -passes=ferry-two_products %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define float @two
; CHECK: %second = fmul contract float %c, %d
; CHECK: %[[FIRST:.*]] = fmul contract float %a, %b
; CHECK: fadd contract float %[[FIRST]], %second
define float @two(float %a, float %b, float %c, float %d) {
  %second = fmul float %c, %d
  %sum = call float @llvm.fmuladd.f32(float %a, float %b, float %second)
  ret float %sum
}

; CHECK-LABEL: define float @one
; CHECK: call float @llvm.fmuladd.f32(float %a, float %b, float %c)
define float @one(float %a, float %b, float %c) {
  %sum = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %sum
}

; CHECK-LABEL: define float @difference
; CHECK: fsub contract float %{{.*}}, %second
define float @difference(float %a, float %b, float %c, float %d) {
  %second = fmul float %c, %d
  %negated = fneg float %second
  %sum = call float @llvm.fmuladd.f32(float %a, float %b, float %negated)
  ret float %sum
}
