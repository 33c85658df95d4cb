; REQUIRES: since-22
; RUN: %opt -passes=ferry-temporaries %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @kernel
; CHECK: [[SMALL:%.*]] = alloca [24 x i8], align 16
; CHECK-NEXT: lifetime.start.p0(ptr [[SMALL]])
; CHECK-NEXT: %large = call ptr @__ferry_heap_borrow(i64 8000)
; CHECK-NEXT: %unknown = call ptr @__ferry_heap_borrow(i64 %size)
; CHECK-NEXT: %variable = call ptr @__ferry_heap_borrow(i64 24)
; CHECK: lifetime.end.p0(ptr [[SMALL]])
; CHECK-NEXT: @__ferry_heap_return(ptr %large)
define void @kernel(ptr %descriptor, i64 %size) {
  %small = call ptr @malloc(i64 24)
  %large = call ptr @malloc(i64 8000)
  %unknown = call ptr @malloc(i64 %size)
  %variable = call ptr @malloc(i64 24)
  store ptr %variable, ptr %descriptor
  call void @free(ptr %small)
  call void @free(ptr %large)
  call void @free(ptr %unknown)
  ret void
}

declare ptr @malloc(i64)
declare void @free(ptr)
!llvm.ident = !{!0}
!0 = !{!"flang version 22.1.0"}
