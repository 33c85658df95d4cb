! A scalar of the host procedure comes back, also where a map clause is the first to name it.
! RUN: %fc -O1 %s -o %t && %run env OMP_TARGET_OFFLOAD=mandatory %t
program mapped_host_scalar
  use omp_lib
  implicit none
  logical :: on_host
  integer :: values(8), length

  on_host = .true.
  if (count_on_host() /= 0) stop 1
contains
  integer function count_on_host()
    count_on_host = 0
    do length = 4, 8, 4
      !$omp target data if(length > 4) map(tofrom: on_host, length)
      !$omp target map(alloc: values(1:length)) &
      !$omp map(tofrom: on_host, length)
      on_host = omp_is_initial_device()
      values(1:length) = -1
      !$omp end target
      !$omp end target data
      if (on_host) count_on_host = count_on_host + 1
    end do
  end function
end program
