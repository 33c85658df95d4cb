! What generated kernels are written with in Fortran, with OpenMP and without.
module kernel_support
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: output_unit
  !$ use omp_lib, only: omp_get_team_num, omp_get_num_teams, omp_get_thread_num, omp_get_num_threads
  !$ use omp_lib, only: omp_is_initial_device
  implicit none

  integer(8), parameter :: wrap = 2_8**32 - 1, primes(7) = [3, 5, 31, 257, 1021, 4099, 65537]
  integer, parameter :: observed_words = 4096, seconds_per_kernel = 20

  ! The set of observed values, with a bit for each one's hash.
  integer :: observed(0:observed_words - 1)
  ! Every kernel's digests take this in. The host's copy differs from the device's, so a kernel
  ! that the host runs in the device's place gives other results.
  integer(8) :: device_mark
  !$omp declare target(observed, device_mark)

  type Octets3
    integer(1) :: a, b, c
  end type

  type Shorts7
    integer(2) :: a, b, c, d, e, f, g
  end type

  type Mixed
    integer(1) :: tag
    real(8) :: sum
    integer :: most
  end type

  ! to_T expands a number to a T, and `number` condenses it again. Types that have a sum get values
  ! so small that every sum of them is exact and fits.
  interface number
    module procedure from_i8, from_i16, from_i32, from_i64, from_i128, from_flag, from_flag32
    module procedure from_f32, from_f64, from_c32, from_c64, from_Octets3, from_Shorts7, from_Mixed
  end interface

  interface merged
    module procedure merge_Octets3, merge_Shorts7, merge_Mixed
  end interface

  ! What a merge leaves as it is.
  type(Octets3), parameter :: neutral_Octets3 = Octets3(0, 0, 0)
  type(Shorts7), parameter :: neutral_Shorts7 = Shorts7(0, 0, 0, 0, 0, 0, 0)
  type(Mixed), parameter :: neutral_Mixed = Mixed(-1, 0, 0)

  interface
    integer(c_int) function alarm(seconds) bind(c)
      import :: c_int
      integer(c_int), value :: seconds
    end function
  end interface

contains

#define TO(T, name, value) elemental T function name(n); integer(8), intent(in) :: n; name = value; end function
#define FROM(T, name, value) elemental integer(8) function name(x); T, intent(in) :: x; name = value; end function

  TO(integer(1), to_i8, int(mod(n, 256_8) - 128, 1))
  TO(integer(2), to_i16, int(mod(n, 65536_8) - 32768, 2))
  TO(integer, to_i32, int(mod(n, 2001_8)) - 1000)
  TO(integer(8), to_i64, (n - 2_8**31) * 1021)
  TO(integer(16), to_i128, (n - 2_8**31) * (2_16**70 + 12345))
  TO(logical(1), to_flag, mod(n, 3_8) == 1)
  TO(logical, to_flag32, mod(n, 3_8) == 1)
  TO(real, to_f32, real(mod(n, 61_8) - 30))
  TO(real(8), to_f64, real(n - 2_8**31, 8))
  TO(type(Octets3), to_Octets3, Octets3(to_i8(n), to_i8(n * 3), to_i8(n / 5)))
  TO(type(Mixed), to_Mixed, Mixed(to_i8(n), to_f64(n), int(n / 2)))
  TO(logical, rarely, mod(n, 37_8) == 0)

  FROM(integer(1), from_i8, iand(int(x, 8), wrap))
  FROM(integer(2), from_i16, iand(int(x, 8), wrap))
  FROM(integer, from_i32, iand(int(x, 8), wrap))
  FROM(integer(8), from_i64, iand(ieor(x, shifta(x, 32)), wrap))
  FROM(integer(16), from_i128, iand(from_i64(int(ibits(x, 0, 62), 8)) + 3 * from_i64(int(shifta(x, 64), 8)), wrap))
  FROM(logical(1), from_flag, merge(1, 0, x))
  FROM(logical, from_flag32, merge(1, 0, x))
  FROM(real, from_f32, from_i32(int(x)))
  FROM(real(8), from_f64, from_i64(int(x, 8)))
  FROM(complex, from_c32, iand(from_f32(x%re) + 1021 * from_f32(x%im), wrap))
  FROM(complex(8), from_c64, iand(from_f64(x%re) + 1021 * from_f64(x%im), wrap))
  FROM(type(Octets3), from_Octets3, iand(x%a + 257_8 * x%b + 65599_8 * x%c, wrap))
  FROM(type(Mixed), from_Mixed, iand(x%tag + 31 * from_f64(x%sum) + x%most, wrap))

  elemental type(Shorts7) function to_Shorts7(n)
    integer(8), intent(in) :: n
    to_Shorts7 = Shorts7(to_i16(n), to_i16(n * 3), to_i16(n * 5), to_i16(n * 7), to_i16(n * 9), &
                         to_i16(n * 11), to_i16(n / 13))
  end function

  elemental integer(8) function from_Shorts7(x)
    type(Shorts7), intent(in) :: x
    from_Shorts7 = iand(x%a + 3_8 * x%b + 31_8 * x%c + 257_8 * x%d + 1021_8 * x%e + 4099_8 * x%f + &
                        40503_8 * x%g, wrap)
  end function

  pure type(Octets3) function merge_Octets3(x, y)
    type(Octets3), intent(in) :: x, y
    !$omp declare target
    merge_Octets3 = Octets3(ieor(x%a, y%a), ior(x%b, y%b), ieor(x%c, y%c))
  end function

  pure type(Shorts7) function merge_Shorts7(x, y)
    type(Shorts7), intent(in) :: x, y
    !$omp declare target
    merge_Shorts7 = Shorts7(ieor(x%a, y%a), ieor(x%b, y%b), ieor(x%c, y%c), ieor(x%d, y%d), &
                            ieor(x%e, y%e), ieor(x%f, y%f), ieor(x%g, y%g))
  end function

  pure type(Mixed) function merge_Mixed(x, y)
    type(Mixed), intent(in) :: x, y
    !$omp declare target
    merge_Mixed = Mixed(iand(x%tag, y%tag), x%sum + y%sum, max(x%most, y%most))
  end function

  subroutine observe(value)
    !$omp declare target
    integer(8), intent(in) :: value
    integer :: hash, bit
    hash = int(shiftr(iand(value * 1640531527, wrap), 15))
    bit = shiftl(1, mod(hash, 32))
    !$omp atomic
    observed(hash / 32) = ior(observed(hash / 32), bit)
  end subroutine

  subroutine report(name, numbers)
    character(*), intent(in) :: name
    integer(8), intent(in) :: numbers(:)
    integer(8) :: digest
    integer :: k
    digest = 0
    do k = 1, size(numbers)
      digest = iand(digest * 31 + numbers(k), wrap)
    end do
    write (*, '(1x, a, "=", z0)', advance='no') name, digest
  end subroutine

  subroutine check_device()
    logical :: is_on_host
    is_on_host = .false.
    device_mark = 0
#ifdef EXPECTS_DEVICE
    !$omp target update to(device_mark)
#ifndef UNDER_CHECKER
    device_mark = 1234567
#endif
    !$omp target map(from: is_on_host)
    is_on_host = omp_is_initial_device()
    !$omp end target
#endif
    if (is_on_host) error stop "The host stood in for the device."
  end subroutine

  ! Prints the kernel's line, unless the program's argument is a greater index to start from.
  subroutine run_kernel(index, kernel)
    integer, intent(in) :: index
    interface
      subroutine kernel(zero)
        integer(8), value :: zero
      end subroutine
    end interface
    integer(8), volatile :: zero
    character(10) :: argument
    integer :: first, seconds_left
    call get_command_argument(1, argument)
    read (argument, '(i10)') first
    if (index < first) return
    seconds_left = alarm(seconds_per_kernel)
    zero = 0
    observed = 0
    !$omp target update to(observed)
    write (*, '("kernel ", i0)', advance='no') index
    call kernel(zero)
    !$omp target update from(observed)
    call report("observed", number(observed))
    write (*, '()')
    flush (output_unit)
  end subroutine
end module

#ifndef _OPENMP
#define omp_get_team_num() 0
#define omp_get_num_teams() 1
#define omp_get_thread_num() 0
#define omp_get_num_threads() 1
#endif

! flang has no functions with complex results for NVIDIA.
#define to_c32(n) cmplx(to_f32(n), to_f32((n) / 61))
#define to_c64(n) cmplx(to_f64(n), to_f64(iand((n) * 7, wrap)), 8)
