! Mapped objects of derived type, whose descriptors name the host's tables and whose components
! must keep their memory.
! RUN: %fc -O0 %s -o %t.0 && %run %t.0
! RUN: %fc -O2 %s -o %t && %run %t
module shapes
  implicit none
  type state
    real(8) :: rho, v(3)
  end type

  type field
    real, allocatable :: values(:)
  end type

  type figure
    integer :: sides = 0
  contains
    procedure :: corners
  end type

  type, extends(figure) :: star
  contains
    procedure :: corners => star_corners
  end type
contains
  integer function corners(self)
    class(figure), intent(in) :: self
    !$omp declare target
    corners = self%sides
  end function

  integer function star_corners(self)
    class(star), intent(in) :: self
    !$omp declare target
    star_corners = 2 * self%sides
  end function
end module

program mapped_objects
  use omp_lib
  use shapes
  implicit none
  type(state) :: old(2, 100), new(2, 100)
  type(state), allocatable :: first(:), second(:)
  type(field) :: from, to
  class(figure), allocatable :: shape
  integer :: i, count
  logical :: is_star, on_host

  old = state(5, [1, 2, 3])
  !$omp target teams distribute parallel do map(to: old) map(from: new)
  do i = 1, 100
    new(:, i) = old(:, i)
  end do
  if (any(new%rho /= 5) .or. new(2, 100)%v(3) /= 3) stop 1

  first = old(1, :)
  allocate (second(100), to%values(3))
  from%values = [1, 2, 3]
  !$omp target map(to: first, from, from%values) map(tofrom: second, to, to%values)
  second = first
  to = from
  !$omp end target
  if (any(second%rho /= 5) .or. any(to%values /= [1, 2, 3])) stop 2

  shape = star(5)
  !$omp target map(to: shape) map(from: count, is_star, on_host)
  on_host = omp_is_initial_device()
  count = shape%corners()
  select type (shape)
  type is (star); is_star = .true.
  class default; is_star = .false.
  end select
  !$omp end target
  if (on_host .or. count /= 10 .or. .not. is_star) stop 3
  call nested_components()
  call private_arrays()
contains
  subroutine nested_components()
    type domain
      type(field), allocatable :: many(:)
      type(field) :: one
      integer :: last
    end type
    type(domain) :: d
    integer :: i
    d%many = [field([1, 2]), field([3, 4])]
    d%one%values = [0, 0]
    d%last = 10
    !$omp target teams distribute parallel do map(tofrom: d)
    do i = 1, 2
      d%one%values(i) = d%many(2)%values(i) + d%last
    end do
    if (any(d%one%values /= [13, 14])) stop 4
  end subroutine

  ! The launches together allocate more than a GPU's heap holds.
  subroutine private_arrays()
    type(field) :: fixed(2)
    type(field), allocatable :: grown(:)
    integer :: launch, i, total
    allocate (grown(2))
    total = 0
    do launch = 1, 80
      !$omp target teams distribute private(fixed, grown) reduction(+: total) num_teams(1) thread_limit(1)
      do i = 1, 1
        allocate (fixed(2)%values(2000000), grown(1)%values(2000000))
        total = total + size(fixed(2)%values) + size(grown(1)%values)
      end do
    end do
    if (total /= 80 * 4000000) stop 5
  end subroutine
end program
