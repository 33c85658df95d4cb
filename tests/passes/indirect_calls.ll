; RUN: %opt -mtriple=nvptx64-nvidia-cuda -passes='ferry-find_indirect_calls,function(instcombine),ferry-translate_indirect_calls' %s | FileCheck %s --check-prefixes=CHECK,GPU
; RUN: %opt -mtriple=x86_64-pc-linux-gnu -passes='ferry-find_indirect_calls,function(instcombine,lower-constant-intrinsics,instcombine)' %s | FileCheck %s

; CHECK-NOT: @__ferry_translation_routines
; CHECK: @__ferry_address_table = weak protected externally_initialized global i64 0

; CHECK-LABEL: @virtual_call
; CHECK: [[PLACE:%[0-9]+]] = call i64 @__ferry_device_vtable
; CHECK: inttoptr i64 [[PLACE]]
; CHECK: [[WORD:%[0-9]+]] = call i64 @__ferry_device_function
; CHECK: [[FUNCTION:%[0-9]+]] = inttoptr i64 [[WORD]]
; CHECK: call void [[FUNCTION]](ptr {{.*}}%object)
define void @virtual_call(ptr %object) {
  %vptr = load ptr, ptr %object
  %slot = getelementptr inbounds ptr, ptr %vptr, i64 1
  %function = load ptr, ptr %slot
  call void %function(ptr %object)
  ret void
}

; CHECK-LABEL: @virtual_base
; GPU: call i64 @__ferry_device_vtable
define i64 @virtual_base(ptr %object) {
  %vptr = load ptr, ptr %object
  %place = getelementptr i8, ptr %vptr, i64 -24
  %offset = load i64, ptr %place
  ret i64 %offset
}

; CHECK-LABEL: @array_element
; CHECK-NOT: @__ferry
define i64 @array_element(ptr %record) {
  %array = load ptr, ptr %record
  %place = getelementptr i64, ptr %array, i64 -3
  %element = load i64, ptr %place
  ret i64 %element
}

; CHECK-LABEL: @becomes_direct
; CHECK-NOT: @__ferry
; CHECK: call void @known()
define void @becomes_direct() {
  %variable = alloca ptr
  store ptr @known, ptr %variable
  %function = load ptr, ptr %variable
  call void %function()
  ret void
}

; CHECK-LABEL: @ferry_host_call
; CHECK-NEXT: call void %function()
define void @ferry_host_call(ptr %function) {
  call void %function()
  ret void
}

declare void @known()
