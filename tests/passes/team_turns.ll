; RUN: %opt -passes=ferry-team_turns %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

%configuration = type {i8, i8, i8, i32, i32, i32, i32, i32, i32}
%environment = type {%configuration}

; CHECK: @once_environment = constant %environment zeroinitializer
; CHECK: @repeated_environment = {{.*}} i32 0, i32 256, i32 0, i32 0 }
; CHECK: @array_environment = {{.*}} i32 0, i32 256, i32 0, i32 0 }
@once_environment = constant %environment zeroinitializer
@repeated_environment = constant %environment zeroinitializer
@array_environment = constant %environment zeroinitializer

; CHECK-LABEL: @once(
; CHECK: call i32 @__kmpc_nvptx_teams_reduce_nowait_v2
define i32 @once() {
  call i32 @__kmpc_target_init(ptr @once_environment)
  %is_last = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2()
  ret i32 %is_last
}

; CHECK-LABEL: @repeated(
; CHECK: %[[TURN:.*]] = call i32 @__ferry_begin_team_turn()
; CHECK: icmp eq i32 %[[TURN]], 1
; CHECK: done:
; CHECK-NEXT: call void @__ferry_end_team_turn(i32 %[[TURN]])
define void @repeated() {
  call i32 @__kmpc_target_init(ptr @repeated_environment)
  br label %loop
loop:
  %is_last = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2()
  %combines = icmp eq i32 %is_last, 1
  br i1 %combines, label %combine, label %done
combine:
  br label %done
done:
  br label %loop
}

define void @array(i64 %count) {
  %own = alloca double, i64 %count
  call i32 @__kmpc_target_init(ptr @array_environment)
  call void @__ferry_fold_array()
  ret void
}

declare i32 @__kmpc_target_init(ptr)
declare i32 @__kmpc_nvptx_teams_reduce_nowait_v2()
declare void @__ferry_fold_array()

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
