; RUN: %opt -passes=ferry-target_in_reduction %s | FileCheck %s

; CHECK-LABEL: define void @constructs
; CHECK-NEXT: @__kmpc_omp_task_alloc(ptr null, i32 0, i32 3, i64 96, i64 16, ptr @reducing_entry)
; CHECK-NEXT: @__kmpc_omp_target_task_alloc({{.*}} @plain_entry
define void @constructs() {
  call ptr @__kmpc_omp_target_task_alloc(ptr null, i32 0, i32 1, i64 96, i64 16, ptr @reducing_entry, i64 -1)
  call ptr @__kmpc_omp_target_task_alloc(ptr null, i32 0, i32 1, i64 96, i64 16, ptr @plain_entry, i64 -1)
  ret void
}

define void @reducing_entry() {
  call void @reducing_body()
  ret void
}

; CHECK-LABEL: define void @reducing_body
; CHECK: call void @__kmpc_critical(
; CHECK-NEXT: @__tgt_target_kernel
; CHECK-NEXT: call void @__kmpc_end_critical(
define void @reducing_body() {
  call ptr @__kmpc_task_reduction_get_th_data()
  call i32 @__tgt_target_kernel(ptr null)
  ret void
}

define void @plain_entry() {
  call void @plain_body()
  ret void
}

; CHECK-LABEL: define void @plain_body
; CHECK-NEXT: @__tgt_target_kernel
define void @plain_body() {
  call i32 @__tgt_target_kernel(ptr null)
  ret void
}

declare ptr @__kmpc_omp_target_task_alloc(ptr, i32, i32, i64, i64, ptr, i64)
declare ptr @__kmpc_task_reduction_get_th_data()
declare i32 @__tgt_target_kernel(ptr)
