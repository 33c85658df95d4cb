; RUN: %opt -passes=ferry-generic_moves %s | llc -mcpu=sm_90 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)

; CHECK-LABEL: .func inferred(
; CHECK: st.{{[ub]}}8
define void @inferred(ptr addrspace(1) %global, ptr %from, i64 %length) #0 {
  %to = addrspacecast ptr addrspace(1) %global to ptr
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %length, i1 false)
  ret void
}

; CHECK-LABEL: .func given(
; CHECK: st.{{[ub]}}
define void @given(ptr addrspace(1) %to, ptr addrspace(3) %from) #0 {
  call void @llvm.memmove.p1.p3.i64(ptr addrspace(1) %to, ptr addrspace(3) %from, i64 128, i1 false)
  ret void
}

; CHECK-LABEL: .func short(
; CHECK: st.global
define void @short(ptr addrspace(1) %to, ptr addrspace(3) %from) #0 {
  call void @llvm.memmove.p1.p3.i64(ptr addrspace(1) %to, ptr addrspace(3) %from, i64 127, i1 false)
  ret void
}

attributes #0 = { "target-cpu"="sm_90" }
