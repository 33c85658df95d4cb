; RUN: %opt -passes=ferry-kernel_reach %s | FileCheck %s --implicit-check-not='_reach ='
; RUN: %opt -passes=ferry-kernel_reach,ferry-start_marks,ferry-start_marks,verify %s | FileCheck %s --check-prefix=MARK
target triple = "nvptx64-nvidia-cuda"

@plain_kernel_environment = constant i8 0
@member_kernel_environment = constant i8 0
@through_shared_kernel_environment = constant i8 0
@chases_kernel_environment = constant i8 0
@hides_kernel_environment = constant i8 0
@prints_kernel_environment = constant i8 0
@assembly_kernel_environment = constant i8 0
@slot = internal addrspace(3) global i64 undef

declare i32 @vprintf(ptr, ptr)

; An offset of 0xffff is the parameter itself, so -65535 is the second.
; CHECK: @plain_reach = {{.*}} [i32 {{.*}}, i32 1, i32 -65535]
; MARK: @plain_reach = {{.*}} [i32 [[MARK:[-0-9]+]],
; MARK-LABEL: @plain(
; MARK-SAME: ptr %unused, ptr [[PLACE:%.*]])
; MARK: icmp ne ptr [[PLACE]], null
; MARK: store volatile i32 [[MARK]], ptr [[PLACE]]
; MARK-LABEL: @chases(
; MARK-NOT: volatile
define ptx_kernel void @plain(ptr %environment, i64 %n, ptr %a, ptr %unused) {
  store i32 0, ptr %environment
  %index = load i64, ptr %a
  %sum = add i64 %index, %n
  %element = getelementptr i64, ptr %a, i64 %sum
  store i64 0, ptr %element
  ret void
}

; CHECK: @member_reach = {{.*}}, i32 2, i32 -65536, i32 524288]
define ptx_kernel void @member(ptr %environment, ptr %grid) {
  %place = getelementptr i8, ptr %grid, i64 8
  %cells = load ptr, ptr %place
  store i32 0, ptr %cells
  ret void
}

define void @write_at_slot() {
  %bits = load i64, ptr addrspace(3) @slot
  %address = inttoptr i64 %bits to ptr
  store i32 0, ptr %address
  ret void
}

; CHECK: @through_shared_reach = {{.*}}, i32 1, i32 -65536]
define ptx_kernel void @through_shared(ptr %environment, i64 %number) {
  store i64 %number, ptr addrspace(3) @slot
  call void @write_at_slot()
  ret void
}

; None of the rest gets a reach.
define ptx_kernel void @chases(ptr %environment, ptr %rows, i64 %i) {
  %place = getelementptr ptr, ptr %rows, i64 %i
  %row = load ptr, ptr %place
  store i32 0, ptr %row
  ret void
}

define ptx_kernel void @hides(ptr %environment, ptr %data) {
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) @slot, ptr %data, i64 8, i1 false)
  call void @write_at_slot()
  ret void
}

define ptx_kernel void @prints(ptr %environment) {
  call i32 @vprintf(ptr null, ptr null)
  ret void
}

define ptx_kernel void @assembly(ptr %environment, ptr %data) {
  %bits = load i64, ptr %data
  call void asm sideeffect "st.u32 [$0], 0;", "l"(i64 %bits)
  ret void
}

define ptx_kernel void @from_cuda(ptr %a) {
  ret void
}
