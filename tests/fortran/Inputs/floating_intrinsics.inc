! The body of a subroutine of numeric_intrinsics.F90, for the kind k.
    integer, intent(in) :: one
    real(k), intent(in) :: x, y
    complex(k), intent(in) :: z, w
    T([acos(x), asin(x), atan(x), atan(x, -y), atan2(-x, y), cos(y), sin(y), tan(y)])
    T([acosh(y), asinh(y), atanh(x), cosh(y), sinh(y), tanh(y)])
    T([exp(y), log(y), log10(y), sqrt(y), hypot(x, y), y**x, y**(5 * one), y**(-3_8 * one), y**3, y**int(one, 2)])
    T([erf(x), erfc(y), gamma(y), log_gamma(y), erfc_scaled(-y), erfc_scaled(y), erfc_scaled(20 * y)])
    T([bessel_j0(x), bessel_j1(y), bessel_jn(3 * one, y), bessel_y0(y), bessel_y1(x), bessel_yn(3 * one, y)])
    T(bessel_jn(one, 4 * one, y))
    T(bessel_yn(2 * one, 5 * one, y))
    T(bessel_jn(0, 2 * one, x - x))
    T([abs(-x), aint(-y), anint(-y), dim(y, x), max(x, y, -x), min(x, y, -x), sign(x, -y)])
    T([mod(y, x), mod(-y, x), modulo(-y, x), modulo(y, -x), modulo(y, x), modulo(-4 * x, x)])
    T([exponent(y), exponent(x - x), exponent(tiny(x) * x)])
    T([fraction(-y), rrspacing(-y), scale(y, -9 * one), set_exponent(y, 7 * one), spacing(y), spacing(x - x)])
    T([nearest(y, x) - y, nearest(y, -x) - y])
    T([abs(z), aimag(z), real(z)])
    T([z * w, z / w, x / w, conjg(z), z**w, z**x, x**z, z**(5 * one), z**(-3_8 * one), z**2])
    T([exp(z), log(z), sqrt(z), cos(z), sin(z), tan(z), cosh(z), sinh(z), tanh(z)])
    T([acos(z), asin(z), atan(z), acosh(z), asinh(z), atanh(z)])
    T(z * (huge(x) / 4) / (w * (huge(x) / 4)))
