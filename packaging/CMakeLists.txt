# What makes an installation usable beyond its programs and libraries. Every path in it is relative,
# so that it may be moved.
include(CMakePackageConfigHelpers)

write_basic_package_version_file(FerryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES FerryConfig.cmake FerryOffload.cmake ${CMAKE_CURRENT_BINARY_DIR}/FerryConfigVersion.cmake
        DESTINATION lib/cmake/Ferry)

# The same names for a project that builds Ferry inside itself.
add_executable(Ferry::command ALIAS ferry_command)
set_property(GLOBAL PROPERTY FERRY_COMMAND ${FERRY_BIN}/ferry)
include(FerryOffload.cmake)

configure_file(ferry.pc.in ferry.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ferry.pc DESTINATION lib/pkgconfig)
install(FILES modulefile DESTINATION share/modulefiles/ferry RENAME ${PROJECT_VERSION})
install(FILES ferry.1 DESTINATION share/man/man1)
install(FILES ferry.bash DESTINATION share/bash-completion/completions RENAME ferry)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/ferry)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/ferry)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME ferry)
  set(CPACK_PACKAGE_CONTACT "The Ferry project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenMP offload runtime for clang and flang")
  set(CPACK_PACKAGE_DESCRIPTION "Ferry takes the place of LLVM's libomptarget, its plugins and its GPU
device runtime. It installs beside them, and replaces none of their files.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What `ferry cc` runs, and libraries that are opened on demand, which no scan of the files finds.
  set(depends libffi8 libomp-${FERRY_NEWEST}-dev)
  set(suggests libhsa-runtime64-1)
  foreach(release ${FERRY_RELEASES})
    set(packages clang clang-tools lld llvm)
    list(TRANSFORM packages APPEND -${release})
    if(release EQUAL FERRY_NEWEST)
      list(APPEND depends ${packages})
    else()
      list(APPEND suggests ${packages})
    endif()
    if(TARGET flang-${release})
      list(APPEND suggests flang-${release})
    endif()
    if(NOT FERRY_ROOT_${release} STREQUAL /usr/lib/llvm-${release})
      file(CONFIGURE OUTPUT refusal.cmake CONTENT "message(FATAL_ERROR \"A .deb needs Debian's LLVM, \
but this build uses ${FERRY_ROOT_${release}}. Use another build folder, or FERRY_ONLY_RELEASES.\")\n")
      set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_BINARY_DIR}/refusal.cmake)
    endif()
  endforeach()
  list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  list(JOIN suggests ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libdw1)
  include(CPack)
endif()
