! The intrinsic procedures of Fortran 2018 for numbers and bits, against the host's values.
! REQUIRES: grid
! UNSUPPORTED: no-libm
! RUN: %fc -O0 %s -o %t.0 && %run %t.0
! RUN: %fc -O2 %s -o %t && %run %t
#include "../Inputs/against_host.inc"

subroutine compute(one)
  use records
  implicit none
  integer, intent(in) :: one
  !$omp declare target
  call single_precision(one, 0.625 * one, 2.75 * one, cmplx(0.375, -1.25) * one, cmplx(2, 0.5) * one)
  call double_precision(one, 0.625d0 * one, 2.75d0 * one, (0.375d0, -1.25d0) * one, (2d0, 0.5d0) * one)
  call integers(one, 1234567 * one, -89 * one, 5 * one)
  call conversions(one, -2.5 * one, 7.75d0 * one)
contains
  subroutine single_precision(one, x, y, z, w)
    integer, parameter :: k = 4
#include "../Inputs/floating_intrinsics.inc"
  end subroutine

  subroutine double_precision(one, x, y, z, w)
    integer, parameter :: k = 8
#include "../Inputs/floating_intrinsics.inc"
  end subroutine

  subroutine integers(one, i, j, n)
    integer, intent(in) :: one, i, j, n
    integer :: bits
    integer(8) :: long
    long = i * 1000003_8
    T([abs(j), dim(i, j), max(i, j, n), min(i, j, n), mod(i, j), modulo(i, j), sign(i, j), n**n, j**(-one)])
    T([mod(long, 77_8 * j), modulo(long, 77_8 * j), int(j, 8)**n])
    T([bge(i, j), bgt(i, j), ble(i, j), blt(i, j), btest(i, n)])
    T([dshiftl(i, j, n), dshiftr(i, j, n), iand(i, j), ior(i, j), ieor(i, j), not(i), merge_bits(i, j, 255)])
    T([ibclr(i, n + 2), ibset(i, n), ibits(i, 2, n), ishft(i, -n), ishftc(i, n), ishftc(i, -n, 12)])
    T([shifta(j, n), shiftl(j, n), shiftr(j, n), maskl(n), maskr(n), bit_size(i)])
    T([leadz(i), trailz(8 * i), popcnt(j), poppar(j), leadz(long), popcnt(long), leadz(int(n, 1))])
    bits = j
    call mvbits(i, 3, n, bits, 7)
    T(bits)
    T([selected_int_kind(n), selected_int_kind(4 * n), selected_int_kind(10 * n)])
    T([selected_real_kind(n), selected_real_kind(2 * n, 10 * n), selected_real_kind(r=20 * n), selected_real_kind(one)])
    T([selected_real_kind(9 * n), selected_real_kind(n, 9999 * n), selected_real_kind(n, radix=n)])
    T([is_iostat_end(-one), is_iostat_eor(-one), is_iostat_eor(-2 * one)])
  end subroutine

  subroutine conversions(one, x, d)
    integer, intent(in) :: one
    real, intent(in) :: x
    real(8), intent(in) :: d
    T([int(x), nint(x), floor(x), ceiling(x), nint(d), floor(d), ceiling(d), int(cmplx(x, 1))])
    T([nint(d * 1d10, 8), floor(x, 8), ceiling(d, 8)])
    T([dble(x), dprod(x, x), real(one, 8)]); T(real(d)); T(cmplx(one, d, 8)); T(cmplx(x))
    T(logical(x < 0, 1)); T(merge(x, -x, one > 0)); T(transfer(x, one)); T(transfer(d, [one]))
    T([out_of_range(x, 1_1), out_of_range(d * 99, 1_1), out_of_range(d * 1d300, x), out_of_range(300 * one, 1_1)])
    T([out_of_range(127.5d0 * one, 1_1), out_of_range(127.5d0 * one, 1_1, .true.), out_of_range(-129d0 * one, 1_1)])
    T([out_of_range(nearest(-129d0, d), 1_1), out_of_range(2d0**(63 * one), 1_8), out_of_range(-2d0**(63 * one), 1_8)])
    T([out_of_range(sqrt(-d), one), out_of_range(tiny(d) / d, one), out_of_range(x * 1e30, 1_8, one > 0)])
    T([digits(x), kind(d), maxexponent(x), minexponent(d), precision(x), radix(x), range(d), storage_size(d)])
    T([epsilon(x), huge(x), tiny(x)])
  end subroutine
end subroutine
