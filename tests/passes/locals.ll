; RUN: %opt -passes=ferry-locals %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @fixed(
; CHECK: %[[ROW:.*]] = alloca [256 x i8], align 64
; CHECK-NOT: __kmpc
; CHECK: store i32 1, ptr %[[ROW]]
; CHECK-NEXT: ret void
define void @fixed() {
  %row = call ptr @__kmpc_alloc_shared(i64 256)
  store i32 1, ptr %row, align 64
  call void @__kmpc_free_shared(ptr %row, i64 256)
  ret void
}

; CHECK-LABEL: define void @of_variable_length(
; CHECK-NEXT: call ptr @__kmpc_alloc_shared(i64 %size)
; CHECK-NEXT: call void @__kmpc_free_shared(
define void @of_variable_length(i64 %size) {
  %row = call ptr @__kmpc_alloc_shared(i64 %size)
  call void @__kmpc_free_shared(ptr %row, i64 %size)
  ret void
}

declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
