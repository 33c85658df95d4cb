! A warp's lanes share a simd loop, and the size of a team follows num_threads.
! REQUIRES: grid
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O2 -J%t.modules -I%S/../Inputs %s -o %t && %run %t
! RUN: %if sim %{ env LIBOMPTARGET_INFO=16 %t 2>&1 | FileCheck %s %}
include 'verdict.inc'

program simd_lanes
  use verdict
  implicit none
  integer :: table(100, 40), i
  table = reshape([(mod(7 * i, 31), i = 1, size(table))], shape(table))
  call sum_columns(table, 100, 40, 200)
  call conclude()
contains
  subroutine sum_columns(a, m, n, threads)
    integer :: m, n, threads, a(m, n), sums(n), part, i, j

    ! CHECK: with 40 teams of 32 threads
    !$omp target teams distribute private(part) map(from: sums)
    do j = 1, n
      part = j
      !$omp simd reduction(+: part)
      do i = 1, m
        part = part + a(i, j)
      end do
      sums(j) = part - j
    end do
    call check(all(sums == sum(a, 1)), 'simd in a team')

    ! CHECK: with 10 teams of 128 threads
    !$omp target teams distribute parallel do private(part) map(sums)
    do j = 1, n
      part = 0
      !$omp simd reduction(+: part)
      do i = 1, m
        part = part + a(i, j)
      end do
      sums(j) = sums(j) + part
    end do
    call check(all(sums == 2 * sum(a, 1)), 'simd in a thread')

    ! CHECK: with 40 teams of 200 threads
    !$omp target teams distribute private(part) map(from: sums)
    do j = 1, n
      part = 0
      !$omp parallel num_threads(threads) reduction(+: part)
      part = part + 1
      !$omp end parallel
      sums(j) = part
    end do
    call check(all(sums == threads), 'num_threads')
  end subroutine
end program
