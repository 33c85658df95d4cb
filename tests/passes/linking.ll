; RUN: %opt -passes=ferry-header_functions,ferry-link_math,ferry-heap_headers,ferry-heap_headers %s > %t
; RUN: FileCheck %s --implicit-check-not=@__nv_cos --implicit-check-not=@__nv_y1 --implicit-check-not=@__nv_tan < %t
target triple = "nvptx64-nvidia-cuda"

; A variable and a function of the program's may have the names of libm's.
; CHECK-DAG: @y1 = external global double
; CHECK-DAG: define double @tan(double %x)
@y1 = external global double
define double @tan(double %x) {
  ret double %x
}

; CHECK-DAG: define linkonce {{.*}}double @sin(
; CHECK-DAG: call double @__nv_sin(
declare double @sin(double)

; CHECK-DAG: call double @__ferry_scalbln(double %x, i64 1)
define internal double @"scalbln$ompvariant$S2$s7$Pnvptx"(double %x, i64 %n) alwaysinline {
  ret double %x
}

; However often the pass runs, one function stands between the program and the driver.
; CHECK-DAG: call ptr @__ferry_malloc(i64 1)
; CHECK-DAG: define internal {{.*}}ptr @__ferry_malloc(
; CHECK-DAG: call {{.*}}ptr @malloc(
declare ptr @malloc(i64)

define void @program() {
  %x = load double, ptr @y1
  call double @sin(double %x)
  call double @tan(double %x)
  call double @"scalbln$ompvariant$S2$s7$Pnvptx"(double %x, i64 1)
  call ptr @malloc(i64 1)
  ret void
}
