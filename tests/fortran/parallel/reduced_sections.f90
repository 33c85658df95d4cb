! Reductions of sections and elements. The arrays are too large for each thread to copy and fold.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -J%t.modules -I%S/../Inputs %s -o %t
! RUN: %run env OMP_TARGET_OFFLOAD=mandatory OMP_NUM_THREADS=3 timeout 30 %t
! RUN: %if !own-runner %{ env LIBOMPTARGET_INFO=-1 %t 2>&1 | FileCheck %s %}
include 'verdict.inc'

program reduced_sections
  use verdict
  implicit none
  integer, parameter :: n = 600, large = 500000
  integer :: counts(-5:large), spaced(20), i
  real(8), allocatable :: table(:, :)

  counts = 1
  allocate(table(-1:1, large), source=2d0)
  call combined(3)
  call nested()
  call other_bounds()
  call only_section_mapped()
  spaced = 0
  call with_stride(spaced(20:1:-2), 2)
  call check(all(spaced(14:18) == [n / 2, 0, n / 2, 0, 0]) .and. sum(spaced) == n, 'a stride')
  call conclude()
contains
  subroutine combined(column)
    integer :: column
    !$omp target teams distribute parallel do num_teams(3) reduction(+: counts(-1:2)) &
    !$omp& reduction(max: table(:, 2 * column + 1))
    do i = 1, n
      counts(mod(i, 4) - 1) = counts(mod(i, 4) - 1) + 1
      table(mod(i, 3) - 1, 7) = max(table(mod(i, 3) - 1, 7), real(i + size(table, 2), 8))
    end do
    call check(all(counts(-2:3) == [1, 151, 151, 151, 151, 1]), 'constant bounds')
    call check(all(table(:, 7) == large + [600, 598, 599]) .and. all(table(:, 6:8:2) == 2), 'a column')
  end subroutine

  subroutine nested()
    integer :: j
    counts = 1
    !$omp target map(counts)
    !$omp parallel do num_threads(40) reduction(+: counts(1000:1002))
    do i = 1, n / 10
      !$omp simd reduction(+: counts(1001))
      do j = 1, 10
        counts(1001) = counts(1001) + 1
      end do
    end do
    !$omp parallel num_threads(40)
    !$omp do simd reduction(+: counts(1002:1003))
    do j = 1, n
      counts(1002) = counts(1002) + 1
    end do
    !$omp sections reduction(+: counts(1000:1002))
    counts(1000:1002:2) = counts(1000:1002:2) + 5
    !$omp end sections
    !$omp end parallel
    !$omp end target
    call check(all(counts(999:1003) == [1, 6, n + 1, n + 6, 1]), 'an element within a section')
  end subroutine

  ! The whole array is reduced here, so the section alone must not be mapped.
  subroutine other_bounds()
    integer :: ends(2), bins(0:40)
    ! CHECK: bins{{.*}}164
    ends = [2, 3]
    bins = 1
    !$omp target teams distribute parallel do num_teams(2) reduction(+: bins(ends(1):ends(2)))
    do i = 1, n
      bins(2 + mod(i, 2)) = bins(2 + mod(i, 2)) + 1
    end do
    call check(all(bins(2:3) == 1 + n / 2) .and. sum(bins) == n + 41, 'bounds from an array')
  end subroutine

  ! The device has no memory where the other elements would be.
  subroutine only_section_mapped()
    integer :: ends(2), sums(300)
    real :: least(300)
    complex :: products(300)
    logical :: all_odd(300)
    ends = [150, 151]
    sums = 1
    least = 5
    products = 1
    all_odd = .true.
    !$omp target data map(sums(150:151), least(150:151), products(150:151), all_odd(150:151))
    !$omp target teams distribute num_teams(2) reduction(+: sums(ends(1):ends(2)))
    do i = 1, 4
      call add_one(sums, 150 + mod(i, 2))
    end do
    !$omp target map(least(150:151), products(150:151), all_odd(150:151))
    !$omp parallel do num_threads(3) reduction(min: least(ends(1):ends(2))) &
    !$omp& reduction(*: products(ends(1))) reduction(.and.: all_odd(ends(1):ends(2)))
    do i = 1, 4
      least(150) = min(least(150), real(i))
      products(150) = products(150) * (1, 1)
      all_odd(150 + mod(i, 2)) = all_odd(150 + mod(i, 2)) .and. mod(i, 2) == 1
    end do
    !$omp end target
    !$omp end target data
    call check(all(sums(150:151) == 3) .and. all(least(150:151) == [1, 5]), 'a mapped section')
    call check(products(150) == -4 .and. all_odd(151) .and. .not. all_odd(150), 'other types')
  end subroutine

  subroutine with_stride(part, first)
    integer :: part(0:), first
    !$omp target teams loop num_teams(2) map(part) reduction(+: part(first:first + 1))
    do i = 1, n
      part(first + mod(i, 2)) = part(first + mod(i, 2)) + 1
    end do
  end subroutine
end program

subroutine add_one(sums, place)
  !$omp declare target
  integer :: sums(*), place
  sums(place) = sums(place) + 1
end subroutine
