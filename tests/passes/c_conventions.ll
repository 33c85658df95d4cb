; RUN: %opt -mtriple=nvptx64-nvidia-cuda -passes=ferry-c_conventions %s | FileCheck %s --check-prefixes=CHECK,NVIDIA
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes=ferry-c_conventions %s | FileCheck %s --check-prefixes=CHECK,AMD

; CHECK-LABEL: define void @caller(ptr noalias %{{.*}}, ptr %{{.*}}, i64 %{{.*}})
; NVIDIA: call { float, float } %{{.*}}(ptr %{{.*}}, ptr byval({ double, double }) align 8 %{{.*}}, i64 %{{.*}})
; AMD: call [2 x i32] %{{.*}}(ptr %{{.*}}, double 1.0{{.*}}, double 2.0{{.*}}, i64 %{{.*}})
; AMD: call [2 x i32] @cexpf([2 x i32]
; CHECK: call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 1, i32 2)
define void @caller(ptr noalias %callee, {ptr, i64} %name) {
  %z = call {float, float} %callee({ptr, i64} %name, {double, double} {double 1.0, double 2.0})
  call {float, float} @__ocml_cexp_f32({float, float} %z)
  call {i32, i1} @llvm.sadd.with.overflow.i32(i32 1, i32 2)
  ret void
}

; NVIDIA-LABEL: define { float, float } @same(ptr byval({ float, float }) align 4
; AMD-LABEL: define [2 x i32] @same([2 x i32]
; AMD: ret [2 x i32]
define {float, float} @same({float, float} %z) {
  ret {float, float} %z
}

declare {float, float} @__ocml_cexp_f32({float, float})
!llvm.ident = !{!0}
!0 = !{!"flang version 22.1.0"}
