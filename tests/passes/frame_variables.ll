; RUN: %opt -passes=ferry-frame_variables %s | FileCheck %s
; RUN: sed s/flang/clang/ %s | %opt -passes=ferry-frame_variables | FileCheck %s --check-prefix=C
target triple = "nvptx64-nvidia-cuda"

; CHECK: entry:
; CHECK-NEXT: %copy = alloca i32
; CHECK: loop:
; CHECK-NEXT: %array = alloca i32, i64 %count
; C: loop:
; C-NEXT: %copy = alloca i32
define void @clause(i64 %count) {
entry:
  br label %loop
loop:
  %copy = alloca i32
  %array = alloca i32, i64 %count
  br label %loop
}

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
