      program main
      use kernels
      interface
        integer function in_c() bind(c)
        end function
      end interface
      integer x
      x = in_c()
      call report(x)
      print '(a, i0)', 'host: ', x
      end
