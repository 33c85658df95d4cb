; RUN: %opt -passes=ferry-mapper_loops %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @.omp_mapper.field(
; CHECK-NEXT: entry:
; CHECK-NEXT: %copy = alloca [48 x i8]
; CHECK-NEXT: %count = udiv i64 %size, 56
define void @.omp_mapper.field(i64 %size) {
entry:
  %count = udiv exact i64 %size, 56
  br label %loop
loop:
  %copy = alloca [48 x i8]
  br label %loop
}

; CHECK-LABEL: @other(
; CHECK-NEXT: udiv exact
define i64 @other(i64 %size) {
  %count = udiv exact i64 %size, 56
  ret i64 %count
}

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
