; RUN: %opt -passes=ferry-fiber_hints %s | FileCheck %s
%ident = type { i32, i32, i32, i32, ptr }
@any = constant %ident { i32 1, i32 2, i32 0, i32 0, ptr null }
@full = constant %ident { i32 2, i32 2, i32 0, i32 0, ptr null }
; CHECK: @hinted = {{.*}} { i32 3, i32 2,

; CHECK-LABEL: define void @kernel
; CHECK-NEXT: (ptr @hinted, i32 0, ptr @tiles)
; CHECK-NEXT: (ptr @any,
; CHECK-COUNT-4: (ptr @full,
define void @kernel() {
  call void @__kmpc_fork_call(ptr @full, i32 0, ptr @tiles)
  call void @__kmpc_fork_call(ptr @any, i32 0, ptr @loop)
  call void @__kmpc_fork_call(ptr @full, i32 0, ptr @calls_another_file)
  call void @__kmpc_fork_call(ptr @full, i32 0, ptr @calls_a_pointer)
  call void @__kmpc_fork_call(ptr @full, i32 0, ptr @takes_a_mutex)
  call void @__kmpc_fork_call(ptr @full, i32 0, ptr @inline_poll)
  ret void
}

define void @tiles(ptr %flag) {
  call double @tgamma(double 1.0)
  call void @__kmpc_barrier()
  call i32 @poll(ptr %flag)
  ret void
}

; CHECK-LABEL: define internal i32 @poll
; CHECK-NEXT: atomicrmw
; CHECK-NEXT: load atomic
; CHECK-NEXT: call void @__kmpc_flush(ptr null)
define internal i32 @poll(ptr %flag) {
  atomicrmw add ptr %flag, i32 1 monotonic
  %seen = load atomic i32, ptr %flag monotonic, align 4
  ret i32 %seen
}

; CHECK-NOT: call void @__kmpc_flush
define void @loop(ptr %flag) {
  load volatile i32, ptr %flag
  ret void
}

define void @calls_another_file() {
  call void @defined_elsewhere()
  ret void
}

define void @calls_a_pointer(ptr %function) {
  call void %function()
  ret void
}

define void @takes_a_mutex(ptr %mutex) {
  call i32 @pthread_mutex_lock(ptr %mutex)
  ret void
}

define linkonce_odr void @inline_poll(ptr %flag) {
  load volatile i32, ptr %flag
  ret void
}

declare void @__kmpc_fork_call(ptr, i32, ptr)
declare void @__kmpc_barrier()
declare void @defined_elsewhere()
declare double @tgamma(double)
declare i32 @pthread_mutex_lock(ptr)
