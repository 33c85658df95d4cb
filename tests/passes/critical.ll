; RUN: %opt -passes=ferry-critical %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @section(
; CHECK: %[[FIRST:.*]] = call i32 @__ferry_first_thread_of(i64 %lanes)
; CHECK: %[[END:.*]] = call i32 @__ferry_thread_after(i64 %lanes)
; CHECK: store i32 %[[FIRST]], ptr %turn
; CHECK: ret i32 %[[END]]
define i32 @section(ptr %turn) {
  %lanes = call i64 @__kmpc_warp_active_thread_mask()
  %thread = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %threads = call i32 @__kmpc_get_hardware_num_threads_in_block()
  store i32 0, ptr %turn
  ret i32 %threads
}

; CHECK-LABEL: @other(
; CHECK: ret i32 %threads
define i32 @other() {
  %lanes = call i64 @__kmpc_warp_active_thread_mask()
  %threads = call i32 @__kmpc_get_hardware_num_threads_in_block()
  ret i32 %threads
}

declare i64 @__kmpc_warp_active_thread_mask()
declare i32 @__kmpc_get_hardware_thread_id_in_block()
declare i32 @__kmpc_get_hardware_num_threads_in_block()
