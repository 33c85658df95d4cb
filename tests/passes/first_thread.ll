; RUN: %opt -passes=ferry-first_thread,ferry-team_variables %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @main_only(
; CHECK: store i32 0, ptr %sum, {{.*}} !ferry.main
define ptx_kernel void @main_only(ptr %out) "ferry-mode"="spmd" {
  %sum = alloca i32
  store i32 0, ptr %sum
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @main_only_body, ptr %sum)
  %total = load i32, ptr %sum
  store i32 %total, ptr %out
  ret void
}

define internal void @main_only_body(ptr %id, ptr %bound, ptr %sum) {
  %answer = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  %is_first = icmp eq i32 %answer, 1
  br i1 %is_first, label %combine, label %end
combine:
  %old = load i32, ptr %sum
  %new = add i32 %old, 1
  store i32 %new, ptr %sum
  br label %end
end:
  ret void
}

; CHECK-LABEL: @read_by_all(
; CHECK: store i32 0, ptr %sum, {{.*}} !ferry.every
; CHECK-NEXT: @read_by_all_body
; CHECK-NEXT: %[[SUM:.*]] = load i32, ptr %sum, {{.*}} !ferry.main
; CHECK-NEXT: store i32 %[[SUM]], ptr %sum, {{.*}} !ferry.every
; CHECK-NEXT: @reader
; CHECK-NEXT: %total = load
define ptx_kernel void @read_by_all(ptr %out) "ferry-mode"="spmd" {
  %sum = alloca i32
  store i32 0, ptr %sum
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @read_by_all_body, ptr %sum)
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @reader, ptr %sum)
  %total = load i32, ptr %sum
  store i32 %total, ptr %out
  ret void
}

define internal void @read_by_all_body(ptr %id, ptr %bound, ptr %sum) {
  %answer = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  %is_first = icmp eq i32 %answer, 1
  br i1 %is_first, label %combine, label %end
combine:
  %old = load i32, ptr %sum
  %new = add i32 %old, 1
  store i32 %new, ptr %sum
  br label %end
end:
  ret void
}

define internal void @reader(ptr %id, ptr %bound, ptr %sum) {
  %value = load i32, ptr %sum
  ret void
}

; CHECK-LABEL: @read_in_the_region(
; CHECK-NEXT: store i32 0, ptr addrspacecast (ptr addrspace(3)
define ptx_kernel void @read_in_the_region(ptr %out) "ferry-mode"="spmd" {
  %sum = alloca i32
  store i32 0, ptr %sum
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @read_in_the_region_body, ptr %sum)
  %total = load i32, ptr %sum
  store i32 %total, ptr %out
  ret void
}

define internal void @read_in_the_region_body(ptr %id, ptr %bound, ptr %sum) {
  %answer = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  %is_first = icmp eq i32 %answer, 1
  br i1 %is_first, label %combine, label %end
combine:
  %old = load i32, ptr %sum
  %new = add i32 %old, 1
  store i32 %new, ptr %sum
  br label %end
end:
  call void @__kmpc_barrier(ptr null, i32 0)
  %seen = load i32, ptr %sum
  ret void
}

; CHECK-LABEL: @in_a_deeper_level(
; CHECK-NEXT: store i32 0, ptr addrspacecast (ptr addrspace(3)
define ptx_kernel void @in_a_deeper_level(ptr %out) "ferry-mode"="spmd" {
  %sum = alloca i32
  store i32 0, ptr %sum
  call void (...) @__ferry_parallel(i32 0, i32 1, i32 -1, ptr @in_a_deeper_level_body, ptr %sum)
  %total = load i32, ptr %sum
  store i32 %total, ptr %out
  ret void
}

define internal void @in_a_deeper_level_body(ptr %id, ptr %bound, ptr %sum) {
  call void @__ferry_set_context(i32 131072)
  %answer = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr null, ptr null, ptr null)
  %is_first = icmp eq i32 %answer, 1
  br i1 %is_first, label %combine, label %end
combine:
  %old = load i32, ptr %sum
  %new = add i32 %old, 1
  store i32 %new, ptr %sum
  br label %end
end:
  ret void
}

declare void @__ferry_parallel(...)
declare void @__ferry_set_context(i32)
declare void @__kmpc_barrier(ptr, i32)
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
