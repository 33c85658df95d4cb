// The tool is once a library that libomp loads, and once a part of the program.
// RUN: %compiler -shared -fPIC %S/Inputs/tool.c -o %t.so
// RUN: %cc %s -o %t && %cc %s %S/Inputs/tool.c -o %t.linked
// DEFINE: %{check} = FileCheck %s --implicit-check-not=WRONG --check-prefixes
// RUN: env OMP_TOOL_LIBRARIES=absent.so:%t.so %t | %{check}=EMI,END
// RUN: %t.linked | %{check}=EMI,END
// RUN: env TOOL=plain %t.linked | %{check}=PLAIN,END
// RUN: env TOOL=trace %t.linked | %{check}=TRACE
// RUN: env OMP_TOOL=disabled %t.linked | not grep tool:
//
// A GPU's kernel gets its time from the driver's timestamps.
// RUN: %if cuda-toolkit %{ ferry cc --for=sm_90 %s -O1 -o %t.gpu %}
// RUN: %if cuda-toolkit %{ %with-cuda-double CUDA_DOUBLE_KERNEL_TIME=250 TOOL=trace \
// RUN:   OMP_TOOL_LIBRARIES=%t.so %t.gpu | %{check}=GPU %}
// GPU: record kernel, region 1002, 3 teams asked, 3 given, 250 us
#include <omp.h>
#include <stdio.h>

int main(void) {
  int in[4] = {1, 2, 3, 4}, out[2];
  // EMI: device 0 initialized
  // EMI-NEXT: image loaded
#pragma omp target enter data map(to : in)
  // EMI-NEXT: enter begin on 0
  // EMI-NEXT: alloc begin 16 bytes, host to device
  // EMI-NEXT: alloc end 16 bytes
  // EMI-NEXT: map 16 bytes, flags 0x1
  // EMI-NEXT: to begin 16 bytes, host to device
  // EMI-NEXT: to end 16 bytes
  // EMI-NEXT: enter end on 0
#pragma omp target teams distribute num_teams(3) map(from : out)
  for (int i = 0; i < 2; i++) out[i] = in[i];
  // EMI-NEXT: target begin on 0
  // EMI-NEXT: alloc begin 8 bytes
  // EMI-NEXT: alloc end 8 bytes
  // EMI-NEXT: map 8 bytes, flags 0x2
  // EMI-NEXT: map 16 bytes, flags 0x23
  // EMI-NEXT: submit begin 3 teams
  // EMI-NEXT: submit end 3 teams
  // EMI-NEXT: from begin 8 bytes, device to host
  // EMI-NEXT: from end 8 bytes
  // EMI-NEXT: delete begin 8 bytes
  // EMI-NEXT: delete end 8 bytes
  // EMI-NEXT: target end on 0
  omp_control_tool(omp_control_tool_flush, 0, NULL);
  puts("flushed");
  omp_control_tool(omp_control_tool_pause, 0, NULL);
#pragma omp target update from(in) nowait
#pragma omp taskwait
  // EMI: update-nowait begin
  // EMI-NEXT: from begin 16 bytes
  // EMI-NEXT: from end 16 bytes
  // EMI-NEXT: update-nowait end
  omp_control_tool(omp_control_tool_start, 0, NULL);
#pragma omp target exit data map(delete : in)
  // EMI-NEXT: exit begin
  // EMI-NEXT: map 16 bytes, flags 0x10
  // EMI-NEXT: delete begin 16 bytes
  // EMI-NEXT: delete end 16 bytes
  // EMI-NEXT: exit end
  void *block = omp_target_alloc(sizeof in, 0);
  omp_target_memcpy(block, in, sizeof in, 0, 0, 0, omp_get_initial_device());
  omp_target_associate_ptr(in, block, sizeof in, 0, 0);
  omp_target_disassociate_ptr(in, 0);
  omp_target_free(block, 0);
  // EMI: alloc end 16 bytes, host to device, alone
  // EMI: to end 16 bytes, host to device, alone
  // EMI: associate end 16 bytes
  // EMI: disassociate end
  // EMI: delete end
}

// PLAIN: enter begin, region 1
// PLAIN-NEXT: alloc, region 1, operation 1
// PLAIN-NEXT: map 16 bytes
// PLAIN-NEXT: to, region 1, operation 2
// PLAIN-NEXT: enter end, region 1
// PLAIN-NEXT: target begin, region 2
// PLAIN: submit, region 2, operation 4
// PLAIN-NEXT: from, region 2, operation 5
// PLAIN-NEXT: delete, region 2, operation 6
// PLAIN-NEXT: target end, region 2
// PLAIN: delete, region 0

// END-NEXT: image unloaded
// END-NEXT: device 0 finalized
// END-NEXT: finalized with 42

// TRACE: record enter begin, region 1001
// TRACE-NEXT: record alloc 16 bytes, region 1001
// TRACE-NEXT: record to 16 bytes, region 1001
// TRACE-NEXT: record enter end, region 1001
// TRACE-NEXT: record target begin, region 1002
// TRACE-NEXT: record alloc 8 bytes, region 1002
// TRACE-NEXT: record kernel, region 1002, 3 teams asked
// TRACE-NEXT: record from 8 bytes, region 1002
// TRACE-NEXT: record delete 8 bytes, region 1002
// TRACE-NEXT: record target end, region 1002
// TRACE-NEXT: flushed
// TRACE-NEXT: record exit begin, region 1004
// TRACE: record delete 0 bytes, region 0
// TRACE: device 0 finalized
// TRACE-NEXT: finalized with 42
