; RUN: %opt -passes=ferry-team_size_hints %s | FileCheck %s
%ident = type { i32, i32, i32, i32, ptr }
@plain = constant %ident { i32 0, i32 2, i32 0, i32 0, ptr null }
@for = constant %ident { i32 0, i32 514, i32 0, i32 0, ptr null }
@sections = constant %ident { i32 0, i32 1026, i32 0, i32 0, ptr null }
@distribute = constant %ident { i32 0, i32 2050, i32 0, i32 0, ptr null }

; CHECK: @[[ANY:hinted]] = {{.*}} { i32 1, i32 2,
; CHECK: @[[ASKS:hinted.*]] = {{.*}} { i32 2, i32 2,
; CHECK: @[[NO_LOOP:hinted.*]] = {{.*}} { i32 2, i32 2,
; CHECK: @[[SECTIONS:hinted.*]] = {{.*}} { i32 2, i32 2,
; CHECK: @[[AROUND:hinted.*]] = {{.*}} { i32 2, i32 2050,

; CHECK-LABEL: define void @teams_of_loops
; CHECK-NEXT: init_4(ptr @distribute)
; CHECK-NEXT: fork_call(ptr @[[ANY]],
define void @teams_of_loops() {
  call void @__kmpc_for_static_init_4(ptr @distribute)
  call void @__kmpc_fork_call(ptr @plain, i32 0, ptr @calls_loop)
  ret void
}

; CHECK-LABEL: define void @teams_of_others
; CHECK-NEXT: init_4(ptr @[[AROUND]])
; CHECK-NEXT: fork_call(ptr @[[ASKS]],
; CHECK-NEXT: fork_call(ptr @[[NO_LOOP]],
; CHECK-NEXT: fork_call(ptr @[[SECTIONS]],
define void @teams_of_others() {
  call void @__kmpc_for_static_init_4(ptr @distribute)
  call void @__kmpc_fork_call(ptr @plain, i32 0, ptr @loop_whose_task_asks)
  call void @__kmpc_fork_call(ptr @plain, i32 0, ptr @no_loop)
  call void @__kmpc_fork_call(ptr @plain, i32 0, ptr @loop_and_sections)
  ret void
}

define void @loop() {
  call void @__kmpc_for_static_init_4(ptr @for)
  ret void
}

define void @calls_loop() {
  call void @loop()
  ret void
}

define void @asks() {
  call i32 @omp_get_thread_num()
  ret void
}

define void @loop_whose_task_asks() {
  call void @loop()
  call void @make_task(ptr @asks)
  ret void
}

define void @no_loop() {
  call void @make_task(ptr @loop)
  ret void
}

define void @loop_and_sections() {
  call void @loop()
  call void @__kmpc_for_static_init_4(ptr @sections)
  ret void
}

declare void @__kmpc_fork_call(ptr, i32, ptr)
declare void @__kmpc_for_static_init_4(ptr)
declare i32 @omp_get_thread_num()
declare void @make_task(ptr)
