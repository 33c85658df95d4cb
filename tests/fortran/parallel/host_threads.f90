! What flang would have the threads of a region share. A fault shows only if they run at once.
! REQUIRES: cpu
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -J%t.modules -I%S/../Inputs %s -o %t
! RUN: %run env OMP_TARGET_OFFLOAD=mandatory %t
include 'verdict.inc'

program host_threads
  use verdict
  implicit none
  integer, parameter :: threads = 4, rounds = 20000, bins = 4000
  integer :: chain(threads), counts(bins), me, round, i

  ! Each thread's tasks form a chain, which breaks if a task gets another thread's dependence.
  chain = 0
  !$omp parallel num_threads(threads) private(me, round)
  me = omp_get_thread_num() + 1
  do round = 1, rounds
    !$omp task depend(inout: chain(me)) firstprivate(me, round) shared(chain)
    if (chain(me) == round - 1) chain(me) = round
    !$omp end task
  end do
  !$omp end parallel
  call check(all(chain == rounds), 'the dependences of tasks')

  counts = 0
  !$omp target map(counts)
  !$omp parallel num_threads(threads) private(round)
  do round = 1, 200
    !$omp do simd reduction(+: counts)
    do i = 1, bins
      counts(i) = counts(i) + 1
    end do
  end do
  !$omp end parallel
  !$omp end target
  call check(all(counts == 200), 'an array in the reduction of `do simd`')
  call conclude()
end program
