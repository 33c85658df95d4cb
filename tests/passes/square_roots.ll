; Release 23 has another spelling of the attribute.
; RUN: sed %if since-23 %{ 's/"denormal.*-sign"/denormal_fpenv(float: preservesign)/' %} %else %{ "" %} %s \
; RUN:   | %opt -passes=ferry-square_roots,verify | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define float @in_loop(
; CHECK: @llvm.nvvm.rsqrt.approx.ftz.f(
; CHECK-NOT: {{sqrt.f32|fdiv}}
; CHECK: @llvm.nvvm.rcp.approx.ftz.f(
; CHECK-NOT: fdiv
define float @in_loop(float %first, i1 %goes_on) "target-cpu"="sm_90" {
entry:
  br label %loop
loop:
  %x = phi float [ %first, %entry ], [ %y, %loop ]
  %root = call float @llvm.sqrt.f32(float %x)
  %y = fdiv float 1.0, %root
  br i1 %goes_on, label %loop, label %end
end:
  ret float %y
}

; CHECK-LABEL: define float @simulated(
; CHECK: @llvm.sqrt.f32
define float @simulated(float %first, i1 %goes_on) "target-cpu"="sm_72" {
entry:
  br label %loop
loop:
  %x = phi float [ %first, %entry ], [ %y, %loop ]
  %root = call float @llvm.sqrt.f32(float %x)
  %y = fdiv float 1.0, %root
  br i1 %goes_on, label %loop, label %end
end:
  ret float %y
}

; CHECK-LABEL: define float @fast_math(
; CHECK: @llvm.sqrt.f32
define float @fast_math(float %first, i1 %goes_on) "target-cpu"="sm_90" {
entry:
  br label %loop
loop:
  %x = phi float [ %first, %entry ], [ %y, %loop ]
  %root = call afn float @llvm.sqrt.f32(float %x)
  %y = fdiv float 1.0, %root
  br i1 %goes_on, label %loop, label %end
end:
  ret float %y
}

; CHECK-LABEL: define float @flushing(
; CHECK: @llvm.sqrt.f32
define float @flushing(float %first, i1 %goes_on) "target-cpu"="sm_90" "denormal-fp-math-f32"="preserve-sign" {
entry:
  br label %loop
loop:
  %x = phi float [ %first, %entry ], [ %y, %loop ]
  %root = call float @llvm.sqrt.f32(float %x)
  %y = fdiv float 1.0, %root
  br i1 %goes_on, label %loop, label %end
end:
  ret float %y
}

; CHECK-LABEL: define float @once(
; CHECK: @llvm.sqrt.f32
define float @once(float %x) "target-cpu"="sm_90" {
  %root = call float @llvm.sqrt.f32(float %x)
  ret float %root
}
