! RUN: %fc --check %s -o %t
! RUN: not %check %t 2>&1 | %findings
! RUN: %check %t fixed 2>&1 | count 0
! RUN: %fc --check -O2 %s -o %t && %check %t fixed 2>&1 | count 0
program mistakes
  implicit none
  type particle
    real :: mass, place(-1:1)
  end type
  type cloud
    integer :: count
    real, pointer :: weights(:)
  end type
  integer :: a(100), i, total
  real, allocatable :: v(:, :)
  type(particle) :: particles(0:4)
  type(cloud) :: c
  logical :: fixed

  fixed = command_argument_count() > 0
  a = 0
  !$omp target data map(to: a)
  !$omp target teams distribute parallel do
  do i = 1, 100
    a(i) = i
  end do
  !$omp target update from(a) if(fixed)
  ! CHECK: error[stale-host-read]: {{.*}}fortran.f90:[[@LINE+3]]: the host reads a(7),
  ! CHECK: mapped by map(to: a) at {{.*}}fortran.f90:[[@LINE-7]]
  ! CHECK: fix: put `!$omp target update from(a)` before the read
  total = a(7)
  !$omp end target data

  allocate(v(-2:7, 5:9), source=1.0)
  !$omp target enter data map(to: v(:, 6:8))
  v(3, 7) = 5
  !$omp target update to(v(3, 6:8)) if(fixed)
  !$omp target map(tofrom: total) map(to: v(:, 6:8))
  ! CHECK: error[stale-device-read]: {{.*}}fortran.f90:[[@LINE+2]]: the kernel reads v(3,7),
  ! CHECK: fix: put `!$omp target update to(v(:,6:8))` after
  total = total + int(v(3, 7))
  !$omp end target
  !$omp target exit data map(delete: v(:, 6:8))
  deallocate(v)

  particles = particle(0, 0)
  !$omp target data map(to: particles)
  call move(particles)
  !$omp target update from(particles) if(fixed)
  !$omp end target data
  ! CHECK: error[stale-host-read]: {{.*}}: the host reads particles(2)%place(-1),
  total = total + int(particles(2)%place(-1))

  allocate(c%weights(4), source=1.0)
  !$omp target data map(c, c%weights) if(fixed)
  !$omp target map(tofrom: total, c)
  ! CHECK: error[host-pointer]: {{.*}} through the pointer c%weights
  ! CHECK: fix: add map(to: c%weights)
  total = total + int(c%weights(2))
  !$omp end target
  !$omp end target data
  if (fixed .and. total /= 16) stop 1
contains
  subroutine move(p)
    type(particle) :: p(:)
    !$omp target
    p(3)%place(-1) = 3
    !$omp end target
  end subroutine
end program
