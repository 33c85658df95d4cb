# The libraries that src/passes/library links on demand, as lib/ferry/clang-N/ARCH/NAME.bc. Unlike
# the device runtime they cost a link nothing until code names one of their functions.
set(here ${CMAKE_CURRENT_LIST_DIR})
file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS ${here}/*.h)
list(APPEND library_headers ${PROJECT_SOURCE_DIR}/wire/fortran.h ${here}/../descriptor.h)
set(library_flags -O2 -nogpulib -fvisibility=hidden -fconvergent-functions -fno-math-errno
                  -fno-strict-aliasing -emit-llvm -c -I${PROJECT_SOURCE_DIR} ${FERRY_WARNINGS})
set(nvptx_library_flags --target=nvptx64-nvidia-cuda -march= --cuda-feature=+ptx63)
set(amdgcn_library_flags --target=amdgcn-amd-amdhsa -Xclang -mcode-object-version=none)

set(flags_for.c -std=c23)
set(flags_for.cpp -std=c++17 -fno-exceptions -fno-rtti -D_GNU_SOURCE
    -D__${CMAKE_SYSTEM_PROCESSOR}__ -Wno-everything)
# glibc would declare __float128, which no GPU has, for a clang whose version it knows.
list(APPEND flags_for.cpp -U__clang_minor__)

# These are general loops over descriptors, which would only grow.
set(flags_for_fortran -Os)

# C++ sources read the host's headers that the release's clang gives a program. Those of the
# compiler that builds Ferry may be too new for it, and serve only a clang that finds none.
function(find_cxx_headers tools)
  execute_process(COMMAND ${tools}/clang -stdlib=libstdc++ -x c++ -E -v /dev/null
                  OUTPUT_QUIET ERROR_VARIABLE report)
  string(REGEX MATCH "<...> search starts here:\n(.*)End of search list" report "${report}")
  string(REGEX MATCHALL "/[^\n]*" folders "${CMAKE_MATCH_1}")
  if(NOT folders MATCHES "/c\\+\\+")
    set(folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  endif()
  list(TRANSFORM folders PREPEND -idirafter)
  set(headers_for.cpp ${folders} PARENT_SCOPE)
endfunction()

# Adds the library of the folder NAME to `libraries`.
function(build_library release tools arch name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${release}-${arch}-${name})
  set(library ${FERRY_SUPPORT}/clang-${release}/${arch}/${name}.bc)
  file(MAKE_DIRECTORY ${folder} ${FERRY_SUPPORT}/clang-${release}/${arch})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${here}/${name}/*.c ${here}/${name}/*.cpp)
  if(FERRY_LACKS_GPU_VARIADICS_${release})
    list(APPEND library_flags -include ${FERRY_SUPPORT}/va_arg.h)
  endif()
  foreach(source ${sources})
    cmake_path(GET source STEM stem)
    cmake_path(GET source EXTENSION language)
    list(APPEND parts ${folder}/${stem}.bc)
    add_custom_command(OUTPUT ${folder}/${stem}.bc DEPENDS ${source} ${library_headers} VERBATIM
      COMMAND ${tools}/clang ${${arch}_library_flags} ${library_flags} -nostdlibinc
              ${headers_for${language}} ${flags_for${language}} ${flags_for_${name}}
              ${source} -o ${folder}/${stem}.bc)
  endforeach()
  add_custom_command(OUTPUT ${library} DEPENDS ${parts} VERBATIM
    COMMAND ${tools}/llvm-link ${parts} -o ${library})
  set(libraries ${libraries} ${library} PARENT_SCOPE)
endfunction()

set(libraries)
foreach(release ${FERRY_RELEASES})
  set(tools ${FERRY_TOOLS_${release}})
  find_cxx_headers(${tools})
  foreach(arch nvptx amdgcn)
    build_library(${release} ${tools} ${arch} math)
    build_library(${release} ${tools} ${arch} cxx)
    if(FERRY_HAS_FLANG_${release})
      build_library(${release} ${tools} ${arch} fortran)
    endif()
  endforeach()
  build_library(${release} ${tools} nvptx heap)
endforeach()
add_custom_target(device-libraries ALL DEPENDS ${libraries})
