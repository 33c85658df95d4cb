; RUN: %opt -passes=ferry-wide_atomics,ferry-wide_integers,ferry-long_double %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @atomics
; CHECK: call i128 @__ferry_atomic_umax(ptr %p, i128 %n, i32 0)
; CHECK: call i1 @__ferry_atomic_compare_exchange(i64 16, ptr %p,
; CHECK: call void @__ferry_atomic_load(i64 8, ptr %p, ptr %{{.*}}, i32 5)
; CHECK: load atomic i64, ptr %p monotonic, align 8
; CHECK: load i128, ptr %p
define void @atomics(ptr %p, i128 %n) {
  atomicrmw umax ptr %p, i128 %n monotonic, align 16
  cmpxchg ptr %p, i128 0, i128 %n seq_cst monotonic, align 16
  load atomic i64, ptr %p acquire, align 4
  load atomic i64, ptr %p monotonic, align 8
  load i128, ptr %p
  ret void
}

; CHECK-LABEL: @conversions
; CHECK: call float @__ferry_from_signedf(i128
; CHECK: call i128 @__ferry_to_integer(double %x)
; CHECK: fptosi double %x to i64
define void @conversions(i100 %n, double %x) {
  sitofp i100 %n to float
  fptoui double %x to i128
  fptosi double %x to i64
  ret void
}

; CHECK-LABEL: @_ZSt7library
; CHECK-NOT: x86_fp80
; CHECK: call double @__ferry_load_extended(ptr %p)
; CHECK: phi double
; CHECK: fmul double
; CHECK: call void @__ferry_store_extended(ptr %p, double
; CHECK-NOT: x86_fp80
; CHECK: ret void
define void @_ZSt7library(ptr %p, i1 %repeats) {
entry:
  %first = load x86_fp80, ptr %p
  br label %loop
loop:
  %x = phi x86_fp80 [ %first, %entry ], [ %twice, %loop ]
  %twice = fmul x86_fp80 %x, 0xK40008000000000000000
  store x86_fp80 %twice, ptr %p
  br i1 %repeats, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @program
; CHECK: load x86_fp80
define void @program(ptr %p) {
  load x86_fp80, ptr %p
  ret void
}
