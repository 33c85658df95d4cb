; RUN: %opt -passes=ferry-only_iterations %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define void @teams(ptr %lower) {
  call void @__kmpc_distribute_static_init_8(ptr null, i32 0, i32 200, ptr null, ptr %lower, ptr null, ptr null, i64 1, i64 128)
  %first = load i64, ptr %lower
  %capture = inttoptr i64 %first to ptr
  call void (...) @__ferry_parallel(i32 1, i32 1, i32 -1, ptr @run, ptr %capture)
  call void @__kmpc_distribute_static_fini(ptr null, i32 0)
  call void @__kmpc_distribute_static_init_8(ptr null, i32 0, i32 91, ptr null, ptr %lower, ptr null, ptr null, i64 1, i64 1000)
  call void (...) @__ferry_parallel(i32 1, i32 1, i32 -1, ptr @chunk_of_its_own, ptr %capture)
  ret void
}

; CHECK-LABEL: define void @run(
; CHECK: body:
; CHECK-NEXT: [[ONLY:%.*]] = call i1 @__ferry_is_only_iteration()
; CHECK: [[PASSES:%.*]] = icmp uge i64 %step,
; CHECK-NEXT: [[ENDS:%.*]] = and i1 [[ONLY]], [[PASSES]]
; CHECK-NEXT: [[GOES_ON:%.*]] = xor i1 [[ENDS]], true
; CHECK-NEXT: br i1 [[GOES_ON]], label %test, label %end
define void @run(ptr %counter, i64 %last, ptr %stride) {
  call void @__kmpc_for_static_init_8(ptr null, i32 0, i32 33, ptr null, ptr null, ptr null, ptr %stride, i64 1, i64 1)
  br label %test
test:
  %now = load i64, ptr %counter
  %goes_on = icmp ule i64 %now, %last
  br i1 %goes_on, label %body, label %end
body:
  %step = load i64, ptr %stride
  %new = add i64 %now, %step
  store i64 %new, ptr %counter
  br label %test
end:
  ret void
}

; CHECK-LABEL: define void @chunk_of_its_own(
; CHECK-NOT: call i1
define void @chunk_of_its_own(i64 %now, ptr %stride) {
  call void @__kmpc_for_static_init_8(ptr null, i32 0, i32 33, ptr null, ptr null, ptr null, ptr %stride, i64 1, i64 1)
  br label %body
body:
  %step = load i64, ptr %stride
  %new = add i64 %now, %step
  %goes_on = icmp ult i64 %new, 1000
  br i1 %goes_on, label %body, label %end
end:
  ret void
}

; CHECK-LABEL: define void @from_flang(
; CHECK: %i = phi
; CHECK-NEXT: call i1 @__ferry_is_only_iteration()
; CHECK: [[BOTH:%.*]] = and i1 %has_more,
; CHECK-NEXT: br i1 [[BOTH]], label %body, label %end
define void @from_flang(ptr %lower, ptr %stride, i32 %first, i32 %count) {
  call void @__kmpc_distribute_static_init_4u(ptr null, i32 0, i32 200, ptr null, ptr %lower, ptr null, ptr %stride, i32 1, i32 128)
  %has_any = icmp ult i32 %first, %count
  br i1 %has_any, label %team, label %end
team:
  call void @__kmpc_for_static_init_4u(ptr null, i32 0, i32 33, ptr null, ptr %lower, ptr null, ptr %stride, i32 1, i32 1)
  %step = load i32, ptr %stride
  br label %body
body:
  %i = phi i32 [ 0, %team ], [ %next, %body ]
  %next = add i32 %i, %step
  %has_more = icmp ult i32 %next, %count
  br i1 %has_more, label %body, label %end
end:
  ret void
}

declare void @__ferry_parallel(...)
declare void @__kmpc_distribute_static_init_8(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64)
declare void @__kmpc_distribute_static_init_4u(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
declare void @__kmpc_distribute_static_fini(ptr, i32)
declare void @__kmpc_for_static_init_8(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64)
declare void @__kmpc_for_static_init_4u(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
