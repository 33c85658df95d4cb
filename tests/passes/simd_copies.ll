; RUN: %opt -passes=ferry-simd_copies %s | FileCheck %s

; CHECK: store i32 1, ptr %bin, align 4{{$}}
; CHECK: store i32 1, ptr %mapped, align 4, !llvm.access.group
; CHECK: call void @helper(){{$}}
define void @body(ptr %mapped, i64 %place) {
  %bins = alloca [4 x i32]
  %bin = getelementptr i32, ptr %bins, i64 %place
  store i32 1, ptr %bin, !llvm.access.group !0
  store i32 1, ptr %mapped, !llvm.access.group !0
  call void @helper(), !llvm.access.group !0
  ret void
}

declare void @helper()
!0 = distinct !{}
