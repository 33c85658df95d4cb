; RUN: %opt -passes=ferry-last_barriers %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @body(
; CHECK: @__kmpc_barrier(ptr null, i32 1)
; CHECK-NOT: @__kmpc_barrier
define void @body(ptr %shared) {
  call void @__kmpc_barrier(ptr null, i32 1)
  store i32 0, ptr %shared
  call void @__kmpc_barrier(ptr null, i32 2)
  br label %end
end:
  ret void
}

; A procedure's caller goes on.
; CHECK-LABEL: @orphaned(
; CHECK: @__kmpc_barrier(ptr null, i32 3)
define void @orphaned() {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body)
  call void @__kmpc_barrier(ptr null, i32 3)
  ret void
}

declare void @__kmpc_barrier(ptr, i32)
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr)

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
