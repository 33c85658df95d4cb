__global__ void scale(double *values, double factor) {
  values[threadIdx.x] = factor * sqrt(values[threadIdx.x]);
  if (!threadIdx.x) printf("a block of %u scales by %.1f\n", blockDim.x, factor);
}

void scale_roots(double *on_device, int count, double factor) {
  scale<<<1, count>>>(on_device, factor);
}
