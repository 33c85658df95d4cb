; RUN: %opt -passes=ferry-strides %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @between_chunks(
; CHECK: %[[ROOM:.*]] = sub i32 2147483647, %step
; CHECK: %[[CUT:.*]] = select i1 %{{.*}}, i32 %old, i32 %[[ROOM]]
; CHECK: %new = add nsw i32 %[[CUT]], %step
define void @between_chunks(ptr %lower, ptr %stride) {
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr null, ptr %lower, ptr null, ptr %stride, i32 1, i32 8)
  %old = load i32, ptr %lower
  %step = load i32, ptr %stride
  %new = add nsw i32 %old, %step
  store i32 %new, ptr %lower
  ret void
}

; CHECK-LABEL: define void @innermost(
; CHECK: %[[LIMIT:.*]] = call i32 @llvm.usub.sat.i32(i32 %{{.*}}, i32 %step)
; CHECK: %[[MORE:.*]] = icmp ult i32 %old, %[[LIMIT]]
; CHECK: br i1 %[[MORE]], label %body, label %end
define void @innermost(ptr %counter, ptr %last, ptr %stride) {
  call void @__kmpc_for_static_init_4u(ptr null, i32 0, i32 33, ptr null, ptr null, ptr null, ptr %stride, i32 1, i32 1)
  br label %test
test:
  %now = load i32, ptr %counter
  %wide = zext i32 %now to i64
  %bound = load i64, ptr %last
  %goes_on = icmp ule i64 %wide, %bound
  br i1 %goes_on, label %body, label %end
body:
  %old = load i32, ptr %counter
  %step = load i32, ptr %stride
  %new = add i32 %old, %step
  store i32 %new, ptr %counter
  br label %test
end:
  ret void
}

; CHECK-LABEL: define void @wide(
; CHECK: %new = add nsw i64 %old, %step
define void @wide(ptr %lower, ptr %stride) {
  call void @__kmpc_for_static_init_8(ptr null, i32 0, i32 33, ptr null, ptr %lower, ptr null, ptr %stride, i64 1, i64 8)
  %old = load i64, ptr %lower
  %step = load i64, ptr %stride
  %new = add nsw i64 %old, %step
  store i64 %new, ptr %lower
  ret void
}

declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
declare void @__kmpc_for_static_init_4u(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
declare void @__kmpc_for_static_init_8(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64)
