pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(FERRY_LIT NAMES lit-22 lit REQUIRED)
find_program(FERRY_FILECHECK NAMES FileCheck-22 FileCheck REQUIRED)
find_path(FERRY_CUDA_INCLUDE cuda.h HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
          PATH_SUFFIXES include)

add_subdirectory(doubles)
add_subdirectory(unit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Runs the lit tests in FOLDER with one compiler for one device. lit.cfg.py reads the parameters.
function(add_lit_suite folder compiler device)
  add_test(NAME ${folder}/${compiler}/${device}
           COMMAND ${FERRY_LIT} -sv --show-unsupported --no-progress-bar -j1 -Dcompiler=${compiler}
                   -Ddevice=${device} ${ARGN} ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  set_tests_properties(${folder}/${compiler}/${device} PROPERTIES TIMEOUT 600 LABELS ${folder})
endfunction()

# Each folder of lit tests says in its suites.cmake how it is run.
file(GLOB suite_lists CONFIGURE_DEPENDS */suites.cmake)
foreach(suite_list ${suite_lists})
  include(${suite_list})
endforeach()
