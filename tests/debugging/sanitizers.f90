! With no argument the program is right.
! REQUIRES: cpu, fortran
! RUN: %fc -g -fsanitize=address %s -o %t
! RUN: %run %t 2>&1 | count 0
! RUN: not %run %t 1 2>&1 | grep 'SUMMARY: AddressSanitizer: .*sanitizers.f90:22'
! RUN: %fc -g -fsanitize=thread %s -o %t
! RUN: env OMP_NUM_THREADS=2 %run %t 2>&1 | count 0
! RUN: not env OMP_NUM_THREADS=2 %run %t 1 2 > %t.log 2>&1
! RUN: grep 'SUMMARY: ThreadSanitizer: data race .*sanitizers.f90:27' %t.log
! RUN: ferry fc --for=sim -fsanitize=address %s -o %t && %run %t 2>&1 | count 0
! RUN: not %fc -fsanitize=address,undefined -c %s -o %t.o 2>&1 | FileCheck %s
! CHECK: ferry: error: flang cannot instrument Fortran for -fsanitize=undefined.
program main
  use omp_lib
  integer, allocatable :: a(:)
  integer :: i, n, total, mistakes, tile(0:7)
  mistakes = command_argument_count()
  n = 100; total = 0
  allocate (a(n + 1))
  !$omp target teams distribute parallel do map(from: a(1:n))
  do i = 1, n + mod(mistakes, 2)
    a(i) = i
  end do
  if (mistakes == 2) then
    !$omp target teams distribute parallel do map(total)
    do i = 1, n
      total = total + a(i)
    end do
  end if
  !$omp target teams distribute parallel do reduction(+: total) num_teams(4)
  do i = 1, n
    total = total + a(i)
  end do
  !$omp target parallel num_threads(8) map(tile) reduction(+: total)
  tile(omp_get_thread_num()) = 1
  !$omp barrier
  total = total + tile(mod(omp_get_thread_num() + 1, omp_get_num_threads()))
  !$omp end target parallel
  if (total /= 5058) error stop
end program
