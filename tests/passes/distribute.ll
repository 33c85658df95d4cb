; RUN: %opt -passes=ferry-distribute %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @combined(
; CHECK: @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 200,
define void @combined(ptr %lower, ptr %captures) {
  %threads = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr null, ptr %lower, ptr null, ptr null, i32 1, i32 %threads)
  %first = load i32, ptr %lower
  %wide = zext i32 %first to i64
  %capture = inttoptr i64 %wide to ptr
  store ptr %capture, ptr %captures
  ret void
}

; CHECK-LABEL: define void @with_a_chunk_of_its_own(
; CHECK: @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, {{.*}}, i32 128)
define void @with_a_chunk_of_its_own(ptr %lower) {
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr null, ptr %lower, ptr null, ptr null, i32 1, i32 128)
  ret void
}

; CHECK-LABEL: define void @kernel(
; CHECK-NEXT: @__ferry_parallel(i32 1, i32 1, i32 -1, ptr @teams_loop, ptr %data)
define void @kernel(ptr %data) {
  call void @teams_loop(ptr null, ptr null, ptr %data)
  ret void
}

; CHECK-LABEL: define internal void @teams_loop(
; CHECK: [[CONTEXT:%.*]] = call i32 @__ferry_context()
; CHECK: @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 201,
; CHECK-NEXT: [[DEEPER:%.*]] = add i32 [[CONTEXT]], 65536
; CHECK-NEXT: @__ferry_set_context(i32 [[DEEPER]])
; CHECK-NEXT: @__ferry_set_context(i32 [[CONTEXT]])
define internal void @teams_loop(ptr %id, ptr %bound, ptr %lower) {
  %threads = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr null, ptr %lower, ptr null, ptr null, i32 1, i32 %threads)
  ret void
}

declare i32 @__kmpc_get_hardware_num_threads_in_block()
declare void @__kmpc_distribute_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
