; RUN: %opt -passes=ferry-absent_procedures,ferry-hidden_constants,ferry-device_types,ferry-type_cycles %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

%_QM__fortran_type_infoTderivedtype = type { ptr, ptr }
%_QM__fortran_type_infoTbinding = type { i64 }

; CHECK: @node = linkonce_odr hidden constant {{.*}} { ptr @bindings, ptr @components }
; CHECK: @bindings = {{.*}} zeroinitializer
; CHECK: @components = linkonce_odr hidden global { i32, ptr } { i32 1, ptr null }
; CHECK: @variable = global { i32, ptr } { i32 undef, ptr @variable }
; CHECK: @llvm.global_ctors = {{.*}} @__ferry_close_type_cycles
@node = linkonce_odr constant %_QM__fortran_type_infoTderivedtype { ptr @bindings, ptr @components }
@bindings = linkonce_odr constant [1 x %_QM__fortran_type_infoTbinding] [%_QM__fortran_type_infoTbinding undef]
@components = linkonce_odr constant { i32, ptr } { i32 1, ptr @node }
@variable = global { i32, ptr } { i32 undef, ptr @variable }

; CHECK-LABEL: define void @uses
; CHECK-COUNT-3: call i64 @__ferry_device_vtable
; CHECK-NOT: call i64 @__ferry_device_vtable
; CHECK: ret void
define void @uses(ptr %type) {
  %number = ptrtoint ptr %type to i64
  %is_node = icmp eq i64 ptrtoint (ptr @node to i64), %number
  %bindings = getelementptr %_QM__fortran_type_infoTderivedtype, ptr %type, i32 0, i32 0
  %translated = call ptr @__ferry_device_type(ptr %type)
  %is_variable = icmp eq ptr %type, @variable
  %known = getelementptr %_QM__fortran_type_infoTderivedtype, ptr @node, i32 0, i32 1
  ret void
}

; CHECK-LABEL: define internal void @__ferry_close_type_cycles
; CHECK-NEXT: store ptr @node, ptr getelementptr {{.*}} @components
declare ptr @__ferry_device_type(ptr)
!llvm.ident = !{!0}
!0 = !{!"flang version 22.1.0"}
