; RUN: %opt -passes=ferry-terms,ferry-interleaving %s | FileCheck %s --implicit-check-not=_variant_2
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global i32 undef

; CHECK: @light_variant_2_terms =
define ptx_kernel void @light_variant_1(ptr %data, i64 %n) "ferry-variant-of"="light" {
  call void @__ferry_cover(i64 %n, i32 1)
  %team = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %i = zext i32 %team to i64
  %has_one = icmp ult i64 %i, %n
  br i1 %has_one, label %body, label %end
body:
  %place = getelementptr i32, ptr %data, i64 %i
  %old = load i32, ptr %place
  %new = add i32 %old, 1
  store i32 %new, ptr %place
  br label %end
end:
  ret void
}

define ptx_kernel void @can_tell_variant_1(i64 %n) "ferry-variant-of"="can_tell" {
  call void @__ferry_cover(i64 %n, i32 0)
  ret void
}

define ptx_kernel void @shares_variant_1(i64 %n) "ferry-variant-of"="shares" {
  call void @__ferry_cover(i64 %n, i32 1)
  store i32 1, ptr addrspace(3) @tile
  ret void
}

define ptx_kernel void @volatile_variant_1(ptr %data, i64 %n) "ferry-variant-of"="volatile" {
  call void @__ferry_cover(i64 %n, i32 1)
  store volatile i32 1, ptr %data
  ret void
}

define ptx_kernel void @repeats_variant_1(i64 %n, i1 %again) "ferry-variant-of"="repeats" {
  call void @__ferry_cover(i64 %n, i32 1)
  br label %body
body:
  br i1 %again, label %body, label %end
end:
  ret void
}

declare void @__ferry_cover(i64, i32)

; CHECK-LABEL: define ptx_kernel void @light_variant_2(
; CHECK: mul nuw {{.*}}i32 %{{.*}}, 4
; CHECK-COUNT-4: load i32
; CHECK-COUNT-4: store i32
; CHECK-NOT: load
; CHECK: ret void
