; The second turn changes nothing.
; RUN: %opt -passes=ferry-device_clauses %s | %opt -passes=ferry-device_clauses | FileCheck %s

; CHECK-LABEL: @with_clauses(
; CHECK-NEXT: [[IS_HOST:%.*]] = icmp eq i64 %wide, -1
; CHECK-NEXT: [[DEVICE:%.*]] = select i1 [[IS_HOST]], i64 -2147483648, i64 %wide
; CHECK-NEXT: @__tgt_target_kernel(ptr null, i64 [[DEVICE]])
; CHECK: select i1 {{.*}}, i64 -2147483648, i64 %wide
; CHECK: select i1 {{.*}}, i32 -2147483648, i32 %narrow
define void @with_clauses(i64 %wide, i32 %narrow) {
  call i32 @__tgt_target_kernel(ptr null, i64 %wide)
  call void @__tgt_target_data_end_mapper(ptr null, i64 %wide)
  call void @__tgt_interop_init(ptr null, i32 0, ptr null, i32 1, i32 %narrow)
  ret void
}

; CHECK-LABEL: @without(
; CHECK-NEXT: @__tgt_target_kernel(ptr null, i64 -1)
define void @without() {
  call i32 @__tgt_target_kernel(ptr null, i64 -1)
  ret void
}

declare i32 @__tgt_target_kernel(ptr, i64)
declare void @__tgt_target_data_end_mapper(ptr, i64)
declare void @__tgt_interop_init(ptr, i32, ptr, i32, i32)
