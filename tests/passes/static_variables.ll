; RUN: %opt -passes=ferry-static_names,ferry-export_statics %s | FileCheck %s --implicit-check-not='@_ZL5named ='
target triple = "nvptx64-nvidia-cuda"

; CHECK: @_ZL5named__static__1f = addrspace(1) externally_initialized global i32 3
; CHECK: @elsewhere = external addrspace(1) global i32
@_ZL5named = external addrspace(1) global i32
@_ZL5named__static__1f = addrspace(1) externally_initialized global i32 3
@elsewhere = external addrspace(1) global i32

; CHECK: @[[WRITTEN:_ZL7written__ferry_static_[0-9a-f]+]] = weak_odr protected addrspace(1) global i32 0
; CHECK: @_ZZ1fvE6shared__ferry_static_0 = weak_odr protected addrspace(1) global i32 0
@_ZL7written = internal addrspace(1) global i32 0
@_ZZ1fvE6shared = linkonce_odr addrspace(1) global i32 0

; Left alone: a table that is only read, and a block's memory.
; CHECK: @_ZL5table = internal
; CHECK: @_ZZ1kvE4room = internal
; CHECK: @llvm.compiler.used = {{.*}}@[[WRITTEN]]
@_ZL5table = internal addrspace(1) global [2 x i32] [i32 1, i32 2]
@_ZZ1kvE4room = internal addrspace(3) global i32 undef

; CHECK: load i32, ptr addrspace(1) @_ZL5named__static__1f
define void @k(i64 %at) {
  %named = load i32, ptr addrspace(1) @_ZL5named
  %entry = getelementptr i32, ptr addrspacecast (ptr addrspace(1) @_ZL5table to ptr), i64 %at
  %value = load i32, ptr %entry
  store i32 %value, ptr addrspace(1) @_ZL7written
  store i32 %named, ptr addrspace(3) @_ZZ1kvE4room
  store i32 %named, ptr addrspace(1) @elsewhere
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang version 22"}
