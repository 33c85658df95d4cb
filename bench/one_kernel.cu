// The twin of one_kernel.c.
__global__ void clear(int *flag) { *flag = 0; }

int main() {
  int flag = 1, *on_device;
  cudaMalloc(&on_device, sizeof flag);
  clear<<<1, 1>>>(on_device);
  cudaMemcpy(&flag, on_device, sizeof flag, cudaMemcpyDeviceToHost);
  return flag;
}
