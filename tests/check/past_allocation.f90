! RUN: %fc --check %s -o %t
! RUN: echo heap saved local | xargs -n1 not %check %t 2>&1 | %findings
! RUN: %check %t fixed 2>&1 | count 0
program sections
  implicit none
  real, allocatable :: heap(:)
  real, save :: saved(20)
  character(8) :: chosen

  call get_command_argument(1, chosen)
  allocate(heap(10))
  ! CHECK: error[out-of-bounds]: {{.*}}: map(from: a) is longer than its allocation: it has 44 bytes, of which only 40 fit
  ! CHECK: fix: correct the section or the array's declared bounds
  call fill(heap, merge(11, 10, chosen == 'heap'))
  ! CHECK: error[out-of-bounds]: {{.*}} is longer than its global variable: it has 84 bytes
  call fill(saved, merge(21, 20, chosen == 'saved'))
  ! CHECK: error[out-of-bounds]: {{.*}} is longer than its local array: it has 28 bytes
  call on_stack(merge(7, 6, chosen == 'local'))
contains
  subroutine fill(a, n)
    integer :: n
    real :: a(n)
    !$omp target map(from: a)
    a(1) = 1
    !$omp end target
  end subroutine

  recursive subroutine on_stack(n)
    integer :: n
    real :: local(2, 3)
    call fill(local, n)
  end subroutine
end program
