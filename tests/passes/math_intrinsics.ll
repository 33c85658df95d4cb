; RUN: %opt -mtriple=nvptx64-nvidia-cuda -passes=ferry-math_intrinsics %s | FileCheck %s --check-prefixes=CHECK,NVIDIA
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes=ferry-math_intrinsics %s | FileCheck %s --check-prefixes=CHECK,AMD

; CHECK-LABEL: @scalars
; CHECK: call double @__ferry_exp(double %x)
; CHECK: call float @__ferry_sinf(float %y)
; NVIDIA: call float @__ferry_expf(float %y)
; AMD: call float @llvm.exp.f32(float %y)
; NVIDIA: call float @__nv_fast_sinf(float %y)
; AMD: call afn float @llvm.sin.f32(float %y)
; CHECK: call double @__ferry_fmod(double %x, double %x)
; CHECK: [[LONG:%.*]] = call i64 @__ferry_lround(double %x)
; CHECK: trunc i64 [[LONG]] to i32
; CHECK: call float @llvm.sqrt.f32(float %y)
define void @scalars(double %x, float %y) {
  call double @llvm.exp.f64(double %x)
  call float @llvm.sin.f32(float %y)
  call float @llvm.exp.f32(float %y)
  call afn float @llvm.sin.f32(float %y)
  frem double %x, %x
  call i32 @llvm.lround.i32.f64(double %x)
  call float @llvm.sqrt.f32(float %y)
  ret void
}

; CHECK-LABEL: @halves
; CHECK-COUNT-2: call float @__ferry_powif(float %{{.*}}, i32 %n)
define <2 x half> @halves(<2 x half> %x, i32 %n) {
  %y = call <2 x half> @llvm.powi.v2f16.i32(<2 x half> %x, i32 %n)
  ret <2 x half> %y
}

; CHECK-LABEL: @pairs
; NVIDIA-COUNT-2: call double @__ferry_frexp(double %{{.*}}, ptr
; AMD: @llvm.frexp.v2f64.v2i32
define { <2 x double>, <2 x i32> } @pairs(<2 x double> %x) {
  %y = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %x)
  ret { <2 x double>, <2 x i32> } %y
}
