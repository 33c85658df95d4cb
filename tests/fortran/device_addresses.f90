! Device addresses of each kind of variable, as cuBLAS and a GPU-aware MPI need them.
! RUN: mkdir -p %t.modules && %fc -w -O2 %s -J %t.modules -o %t && %run %t
module address_checks
  use iso_c_binding
  use omp_lib
  implicit none
  type field
    integer :: count
    real(8), allocatable :: v(:, :)
    real(8) :: fixed(2)
    type(c_ptr) :: p
  end type
  real(8), allocatable, target :: of_module(:)
contains
  type(c_ptr) function there(host)
    type(c_ptr), value :: host
    there = omp_get_mapped_ptr(host, omp_get_default_device())
    if (.not. c_associated(there) .or. c_associated(there, host)) stop 1
  end function

  subroutine expect(seen, wanted, what)
    type(c_ptr), value :: seen, wanted
    character(*) :: what
    if (c_associated(seen, wanted)) return
    print *, 'wrong address: ', what
    stop 2
  end subroutine

  ! As a library's C interface takes an array.
  subroutine expect_start(x, wanted, what)
    real(8), target :: x(*)
    type(c_ptr), value :: wanted
    character(*) :: what
    call expect(c_loc(x), wanted, what)
  end subroutine

  subroutine dummies(n, explicit, assumed_size, shaped, pointer, wanted, maybe, maybe_allocatable)
    integer :: n
    real(8), target :: explicit(0:n - 1), assumed_size(*), shaped(-2:)
    real(8), pointer :: pointer(:)
    type(c_ptr), value :: wanted
    real(8), optional, target :: maybe(:)
    real(8), optional, allocatable, target :: maybe_allocatable(:)
    logical :: given
    given = present(maybe)
    !$omp target data use_device_addr(explicit, assumed_size, shaped, pointer, maybe)
    call expect(c_loc(explicit), wanted, 'explicit shape')
    call expect(c_loc(assumed_size), wanted, 'assumed size')
    call expect(c_loc(shaped(-2)), wanted, 'assumed shape')
    call expect_start(shaped, wanted, 'assumed shape, passed on')
    call expect(c_loc(pointer), wanted, 'pointer')
    if (size(shaped) /= n .or. size(pointer) /= n .or. (present(maybe) .neqv. given)) stop 3
    if (given) call expect(c_loc(maybe), wanted, 'optional')
    !$omp end target data
    !$omp target data use_device_addr(maybe_allocatable)
    if (present(maybe_allocatable) .neqv. given) stop 4
    if (given) call expect(c_loc(maybe_allocatable), wanted, 'optional allocatable')
    !$omp end target data
  end subroutine

  subroutine mapped_here(x)
    real(8), target :: x(:, :)
    type(c_ptr) :: host
    host = c_loc(x)
    !$omp target data map(x) use_device_addr(x)
    call expect(c_loc(x), there(host), 'mapped by the same construct')
    call add_one(x)
    !$omp end target data
  end subroutine

  subroutine add_one(x)
    real(8) :: x(:, :)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2) has_device_addr(x)
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        x(i, j) = x(i, j) + 1
      end do
    end do
  end subroutine

  subroutine fill(p, q)
    type(c_ptr) :: p
    type(c_ptr), value :: q
    !$omp target is_device_ptr(p, q)
    block
      integer, pointer :: view(:)
      call c_f_pointer(p, view, [4])
      view(2) = 20
      call c_f_pointer(q, view, [4])
      view(1) = 5
      view(4) = 5
    end block
    !$omp end target
  end subroutine

  subroutine text(s)
    character(*), target :: s
    type(c_ptr) :: host
    host = c_loc(s)
    !$omp target data map(s) use_device_addr(s)
    call expect(c_loc(s), there(host), 'character')
    if (len(s) /= 5) stop 5
    !$omp end target data
  end subroutine
end module

program device_addresses
  use address_checks
  implicit none
  call arrays()
  call sections()
  call components()
  call c_pointers()
  call other_devices()
contains
  subroutine arrays()
    real(8), allocatable, target :: a(:), none(:)
    real(8), pointer :: p(:)
    real(8), target :: scalar
    character(5), target :: word
    type(c_ptr) :: host, host_scalar
    allocate(a(3:66), of_module(4), source=1d0)
    p => a
    host = c_loc(a)
    host_scalar = c_loc(scalar)
    !$omp target enter data map(to: a, scalar)
    !$omp target data use_device_addr(a, p, none, scalar)
    call expect(c_loc(a), there(host), 'allocatable')
    call expect(c_loc(scalar), there(host_scalar), 'scalar')
    if (lbound(a, 1) /= 3 .or. size(a) /= 64 .or. allocated(none)) stop 6
    !$omp target has_device_addr(a, p, scalar)
    a(4) = 40
    p(5) = 50
    scalar = 60
    !$omp end target
    !$omp end target data
    call expect(c_loc(a), host, 'after the region')
    call dummies(64, a, a, a, p, there(host))
    call dummies(64, a, a, a, p, there(host), a, a)
    if (a(4) /= 1) stop 7
    !$omp target exit data map(from: a, scalar)
    if (any(a(3:6) /= [1, 40, 50, 1]) .or. scalar /= 60) stop 8

    host = c_loc(of_module)
    !$omp target data map(of_module) use_device_addr(of_module)
    call expect_start(of_module, there(host), 'of a module')
    !$omp end target data
    call text(word)
  end subroutine

  subroutine sections()
    real(8), allocatable, target :: a(:, :, :)
    type(c_ptr) :: host
    allocate(a(4, 0:2, 5))
    host = c_loc(a(1, 1, 3))
    !$omp target data map(a(:, :, 3:4))
    !$omp target data use_device_addr(a(:, :, 3:4))
    call expect(c_loc(a(1, 1, 3)), there(host), 'section')
    !$omp end target data
    !$omp target data use_device_addr(a)
    call expect(c_loc(a(1, 1, 3)), there(host), 'whole, of which a section is mapped')
    !$omp end target data
    !$omp end target data
  end subroutine

  subroutine components()
    type(field), target :: f, many(3)
    integer :: i, j
    type(c_ptr) :: host
    allocate(f%v(3, 2), source=1d0)
    host = c_loc(f%v)
    call mapped_here(f%v)
    !$omp target data map(f%v)
    associate (v => f%v)
      !$omp target data use_device_addr(v)
      call expect_start(v, there(host), 'associated component')
      call add_one(v)
      !$omp end target data
    end associate
    f%p = host
    !$omp target data use_device_addr(F % v) use_device_ptr(f%p)
    call expect_start(f%&
                      v, there(host), 'f%v')
    call expect(f%p, there(host), 'f%p')
    !$omp target teams distribute parallel do has_device_addr(f%v)
    columns: do j = 1, 2
      do i = 1, 3
        f%v(i, j) = f%v(i, j) + 1
      end do
    end do columns
    !$omp end target data
    call expect(c_loc(f%v), f%p, 'components after the region')
    !$omp end target data
    if (any(f%v /= 4)) stop 9

    host = c_loc(many(2)%fixed)
    !$omp target data map(many) use_device_addr(many(2)%fixed(1:2))
    call expect_start(many(2)%fixed, there(host), 'component of an element')
    !$omp end target data
  end subroutine

  subroutine c_pointers()
    integer, target :: a(4)
    integer, pointer :: view(:)
    type(c_ptr) :: p, nothing, block
    integer :: total
    a = 1
    p = c_loc(a)
    nothing = c_null_ptr
    block = omp_target_alloc(16_c_size_t, omp_get_default_device())
    !$omp target data map(a) use_device_ptr(p, nothing)
    call expect(p, there(c_loc(a)), 'c_ptr')
    if (c_associated(nothing)) stop 10
    call fill(p, block)
    !$omp end target data
    call expect(p, c_loc(a), 'c_ptr after the region')
    call c_f_pointer(block, view, [4])
    !$omp target has_device_addr(view) map(from: total)
    total = view(1) + view(4)
    !$omp end target
    if (any(a /= [1, 20, 1, 1]) .or. total /= 10) stop 11
    call omp_target_free(block, omp_get_default_device())
  end subroutine

  subroutine other_devices()
    real(8), allocatable, target :: a(:)
    type(c_ptr) :: host
    integer :: last, runs
    allocate(a(4))
    host = c_loc(a)
    last = omp_get_num_devices() - 1
    runs = 0
    !$omp target data map(a) use_device_addr(a) device(last)
    call expect(c_loc(a), omp_get_mapped_ptr(host, last), 'device clause')
    !$omp end target data
    !$omp target data map(a)
    !$omp target data use_device_addr(a) if(last < 0)
    call expect(c_loc(a), host, 'if(.false.)')
    runs = runs + 1
    !$omp end target data
    call omp_set_default_device(omp_get_initial_device())
    !$omp end target data
    if (runs /= 1 .or. omp_target_is_present(host, 0) /= 0) stop 12
  end subroutine
end program
