; RUN: %opt -passes=ferry-weaken_vtables,ferry-export_vtables %s | FileCheck %s --check-prefixes=CHECK,DEVICE --implicit-check-not=__ferry_vtable --implicit-check-not=l9addr
; RUN: %opt -passes=ferry-list_vtables %s | FileCheck %s --check-prefix=HOST --implicit-check-not=offload_entries --implicit-check-not=offloading_entries
; RUN: %opt -passes=ferry-export_vtables,ferry-drop_translation,globaldce %s | FileCheck %s --check-prefix=UNUSED
source_filename = "shapes.cpp"

; CHECK: @_ZTV5Strip = weak_odr constant
@_ZTV5Strip = constant [3 x ptr] zeroinitializer
@__omp_offloading_1_2__ZTV5Strip_l9addr = protected constant ptr @_ZTV5Strip
; CHECK: @_ZTV5Local = internal constant
@_ZTV5Local = internal constant [4 x ptr] zeroinitializer

; These are another file's, and the standard library's.
@_ZTV5Other = external constant [3 x ptr]
@_ZTV6Copied = available_externally constant [3 x ptr] zeroinitializer
@_ZTVSt9exception = linkonce_odr constant [3 x ptr] zeroinitializer

; DEVICE: @__ferry_vtable__ZTV5Strip = weak protected constant ptr @_ZTV5Strip
; DEVICE: @__ferry_vtable__ZTV5Local_{{[0-9a-f]+}} = weak protected constant ptr @_ZTV5Local

; HOST: @__ferry_vtable__ZTV5Strip = {{.*}} ptr @_ZTV5Strip, ptr @0, i64 24, {{.*}}_entries", comdat
; HOST: @__ferry_vtable__ZTV5Local_{{.*}} ptr @_ZTV5Local, ptr @1, i64 32, {{.*}}_entries", comdat

; UNUSED-NOT: {{__ferry_vtable|_ZTV5Local}}
