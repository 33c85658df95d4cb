; RUN: %opt -passes=ferry-stack_arguments %s | FileCheck %s
target datalayout = "p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @anywhere(
; CHECK: call void @make(ptr addrspace(5) sret([4 x i32]) %[[COPY:[0-9]+]])
; CHECK-NEXT: @llvm.memcpy{{.*}}(ptr align 1 %row, ptr addrspace(5) align 1 %[[COPY]], i64 16
define void @anywhere(ptr %row) {
  %place = addrspacecast ptr %row to ptr addrspace(5)
  call void @make(ptr addrspace(5) sret([4 x i32]) %place)
  ret void
}

; CHECK-LABEL: @on_the_stack(
; CHECK: call void @make(ptr addrspace(5) sret([4 x i32]) %place)
define void @on_the_stack() {
  %local = alloca [4 x i32], addrspace(5)
  %row = addrspacecast ptr addrspace(5) %local to ptr
  %place = addrspacecast ptr %row to ptr addrspace(5)
  call void @make(ptr addrspace(5) sret([4 x i32]) %place)
  ret void
}

declare void @make(ptr addrspace(5) sret([4 x i32]))
