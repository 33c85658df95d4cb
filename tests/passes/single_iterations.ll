; RUN: %opt -passes=ferry-single_iterations %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @one_each(
; CHECK: store i32 %next, ptr %counter
; CHECK-NEXT: br label %end
define void @one_each(ptr %lower, ptr %upper, ptr %counter) {
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr null, ptr %lower, ptr %upper, ptr null, i32 1, i32 1)
  %first = load i32, ptr %lower
  store i32 %first, ptr %counter
  br label %test
test:
  %goes_on = call i1 @is_in_chunk()
  br i1 %goes_on, label %body, label %end
body:
  %now = load i32, ptr %counter
  %next = add i32 %now, 1
  store i32 %next, ptr %counter
  br label %test
end:
  ret void
}

; CHECK-LABEL: @two_each(
; CHECK: store i32 %next, ptr %counter
; CHECK-NEXT: br label %test
define void @two_each(ptr %lower, ptr %upper, ptr %counter) {
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr null, ptr %lower, ptr %upper, ptr null, i32 1, i32 2)
  %first = load i32, ptr %lower
  store i32 %first, ptr %counter
  br label %test
test:
  %goes_on = call i1 @is_in_chunk()
  br i1 %goes_on, label %body, label %end
body:
  %now = load i32, ptr %counter
  %next = add i32 %now, 1
  store i32 %next, ptr %counter
  br label %test
end:
  ret void
}

declare i1 @is_in_chunk()
declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)

!llvm.ident = !{!0}
!0 = !{!"clang version 22"}
