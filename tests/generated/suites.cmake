# A few seeds. tests/long/test-generated runs many.
function(add_generated_suite seed count compiler device)
  set(needs --needs=${compilers}/${compiler})
  if(compiler MATCHES ^flang)
    list(APPEND needs --needs=gfortran)
  endif()
  add_suite(generated/${compiler}/${device}/${seed} ${needs} --
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generate.py --build ${PROJECT_BINARY_DIR}
            --seed ${seed} --count ${count} --compiler ${compiler} --for ${device} ${ARGN})
endfunction()

add_generated_suite(4 14 ${clang} sim -O2 --no-debug)
add_generated_suite(5 8 clang-19 sim64 -O2 --debug)
add_generated_suite(9 9 ${clang} sim64 -O0 --no-debug)
add_generated_suite(7 10 ${clang} cpu -O1 --no-debug)
add_generated_suite(12 12 ${clang} check -O1)
add_generated_suite(100 6 ${flang} sim -O2 --no-debug)
