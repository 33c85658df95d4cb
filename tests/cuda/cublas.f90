! cuBLAS multiplies allocatable arrays that OpenMP has mapped, between two kernels.
! REQUIRES: cublas
! UNSUPPORTED: no-gpu && !own-runner
! RUN: %fc -O2 %s -L%cuda-libraries -Wl,-rpath,%cuda-libraries -lcublas -o %t
! RUN: %run %t
program cublas
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function create(handle) bind(c, name='cublasCreate_v2')
      import
      type(c_ptr) :: handle
    end function
    integer(c_int) function destroy(handle) bind(c, name='cublasDestroy_v2')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function gemm(handle, turns_a, turns_b, m, n, k, alpha, a, a_rows, b, b_rows, &
                                 beta, c, c_rows) bind(c, name='cublasDgemm_v2')
      import
      type(c_ptr), value :: handle, c
      integer(c_int), value :: turns_a, turns_b, m, n, k, a_rows, b_rows, c_rows
      real(c_double) :: alpha, beta, a(*), b(*)
    end function
  end interface
  type product
    real(c_double), allocatable :: c(:, :)
  end type
  integer, parameter :: n = 64
  real(c_double), allocatable :: a(:, :), b(:, :)
  type(product), target :: result
  type(c_ptr) :: handle
  integer :: i, j

  allocate(a(n, n), b(n, n), result%c(n, n), source=0d0)
  if (create(handle) /= 0) stop 1
  !$omp target data map(alloc: a, b) map(from: result%c)
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, n
    do i = 1, n
      a(i, j) = i
      b(i, j) = j
    end do
  end do
  !$omp target data use_device_addr(a, b, result%c)
  if (gemm(handle, 0, 0, n, n, n, 1d0, a, n, b, n, 0d0, c_loc(result%c), n) /= 0) stop 2
  !$omp end target data
  if (destroy(handle) /= 0) stop 3 ! which waits for the product
  !$omp end target data

  ! The host's arrays are still 0, so only the device's can have given this.
  if (any(a /= 0) .or. any(result%c /= reshape([((n * i * j, i = 1, n), j = 1, n)], [n, n]))) stop 4
end program
