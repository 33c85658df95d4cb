; RUN: %opt -passes=ferry-idle_stack_marks %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @fixed
; CHECK-NOT: call
; CHECK: ret void
define void @fixed() {
  %local = alloca i32
  %mark = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %mark)
  ret void
}

; CHECK-LABEL: @growing
; CHECK: call void @llvm.stackrestore
define void @growing(i64 %count) {
  %mark = call ptr @llvm.stacksave.p0()
  %local = alloca i32, i64 %count
  call void @llvm.stackrestore.p0(ptr %mark)
  ret void
}
