; RUN: %opt -passes=ferry-queued_launches,ferry-queued_launches,verify %s | FileCheck %s --implicit-check-not='call void @__ferry'
target triple = "x86_64-unknown-linux-gnu"

declare i32 @__tgt_target_kernel()
declare ptr @__kmpc_omp_target_task_alloc(ptr, i32, i32, i64, i64, ptr, i64)
declare i32 @__kmpc_omp_task_with_deps(ptr, i32, ptr)
declare void @clock()
declare i32 @personality(...)
declare double @exp2(double)
declare void @logf(ptr, ...)

; CHECK-LABEL: define void @loop(
; CHECK: call void @__ferry_queue_next
; CHECK-NEXT: @__tgt_target_kernel
; CHECK: call void @__ferry_wait_for_queued
; CHECK-NEXT: br label %done
define void @loop(ptr %more) {
  br label %step
step:
  call i32 @__tgt_target_kernel()
  call double @exp2(double 1.0)
  %goes_on = load i1, ptr %more
  br i1 %goes_on, label %step, label %done
done:
  call void @clock()
  ret void
}

; CHECK-LABEL: define void @observed(
define void @observed(ptr %flag, ptr %unknown) {
  call i32 @__tgt_target_kernel()
  call void @clock()
  call i32 @__tgt_target_kernel()
  store volatile i32 1, ptr %flag
  call i32 @__tgt_target_kernel()
  fence release
  call i32 @__tgt_target_kernel()
  call void %unknown()
  call i32 @__tgt_target_kernel()
  call void @replaceable()
  call i32 @__tgt_target_kernel()
  call void (ptr, ...) @logf(ptr null)
  call i32 @__tgt_target_kernel()
  ret void
}

define weak void @replaceable() {
  ret void
}

; CHECK-LABEL: define void @unoptimized(
define void @unoptimized() noinline optnone {
  call i32 @__tgt_target_kernel()
  call i32 @__tgt_target_kernel()
  ret void
}

; CHECK-LABEL: define void @step(
define void @step() {
  call i32 @__tgt_target_kernel()
  ret void
}

; CHECK-LABEL: define void @caller(
; CHECK-NEXT: call void @step.queued()
; CHECK-NEXT: invoke void @step.queued()
; CHECK: call void @__ferry_wait_for_queued
; CHECK: call void @clock()
; CHECK-NEXT: call void @step()
define void @caller() personality ptr @personality {
  call void @step()
  invoke void @step() to label %returned unwind label %threw
returned:
  call void @clock()
  call void @step()
  ret void
threw:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; The second task has destructors.
; CHECK-LABEL: define void @tasks(
; CHECK-NEXT: @__ferry_make_link({{.*}} ptr @step.queued,
; CHECK-NEXT: @__ferry_submit_link
; CHECK-NEXT: @__kmpc_omp_target_task_alloc({{.*}} ptr @step,
; CHECK-NEXT: @__kmpc_omp_task_with_deps
define void @tasks() {
  %first = call ptr @__kmpc_omp_target_task_alloc(ptr null, i32 0, i32 1, i64 40, i64 0, ptr @step, i64 -1)
  call i32 @__kmpc_omp_task_with_deps(ptr null, i32 0, ptr %first)
  %second = call ptr @__kmpc_omp_target_task_alloc(ptr null, i32 0, i32 9, i64 40, i64 0, ptr @step, i64 -1)
  call i32 @__kmpc_omp_task_with_deps(ptr null, i32 0, ptr %second)
  ret void
}

; CHECK-LABEL: define internal void @step.queued(
; CHECK-NEXT: call void @__ferry_queue_next
; CHECK-NEXT: @__tgt_target_kernel
; CHECK-NEXT: ret void
