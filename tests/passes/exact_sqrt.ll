; RUN: %opt -passes=ferry-exact_sqrt %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define internal float @__nv_sqrtf
; CHECK-NEXT: @llvm.nvvm.sqrt.rn.f(
define internal float @__nv_sqrtf(float %x) {
  %y = call float @llvm.nvvm.sqrt.approx.f(float %x)
  ret float %y
}

; CHECK-LABEL: define internal float @__nv_hypotf
; CHECK-NEXT: @llvm.nvvm.sqrt.approx.f(
define internal float @__nv_hypotf(float %x, float %other) {
  %y = call float @llvm.nvvm.sqrt.approx.f(float %x)
  ret float %y
}

; CHECK-LABEL: define void @program
; CHECK-NEXT: @llvm.nvvm.sqrt.approx.f(
define void @program(float %x) {
  call float @llvm.nvvm.sqrt.approx.f(float %x)
  call float @__nv_sqrtf(float %x)
  call afn float @__nv_sqrtf(float %x)
  call afn float @__nv_hypotf(float %x, float %x)
  ret void
}
