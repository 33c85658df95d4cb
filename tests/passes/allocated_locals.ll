; RUN: %opt -passes=ferry-allocated_locals %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: @own =
; CHECK: @tile = internal addrspace(3) global
@own = internal global i64 poison
@tile = internal addrspace(3) global [8 x i64] poison

; CHECK-LABEL: define void @kernel
; CHECK: %[[OWN:.*]] = alloca i64
; CHECK: store i64 1, ptr %[[OWN]]
; CHECK: store i64 2, {{.*}} @tile
define void @kernel() {
  store i64 1, ptr @own
  store i64 2, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  ret void
}
