; RUN: %opt -passes=ferry-task_entries %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: task_alloc({{.*}}, ptr @sharing_task_entry)
; CHECK: task_alloc({{.*}}, ptr @bare_task_entry)
; CHECK: task_alloc({{.*}}, ptr @fitting)
define void @spawn() {
  call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 8, ptr @sharing)
  call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 0, ptr @bare)
  call ptr @__kmpc_omp_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 0, ptr @fitting)
  ret void
}

; CHECK: define internal i32 @sharing_task_entry(i32 %0, ptr %1)
; CHECK-NEXT: call void @sharing(i32 %0, ptr %1)
; CHECK-NEXT: ret i32 0
; CHECK: define internal i32 @bare_task_entry(i32 %0, ptr %1)
; CHECK-NEXT: call void @bare(i32 %0)
declare void @sharing(i32, ptr)
declare void @bare(i32)
declare i32 @fitting(i32, ptr)
declare ptr @__kmpc_omp_task_alloc(ptr, i32, i32, i64, i64, ptr)
