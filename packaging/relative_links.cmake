# Run at installation. Ferry's links to an LLVM in the same prefix become relative, so that the two
# may be moved together, as conda does. A system's prefix does not move, and its packages may be
# unpacked anywhere.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" REALPATH)
if(NOT prefix MATCHES "^/(usr)?$")
  set(support "$ENV{DESTDIR}${prefix}/lib/ferry")
  file(GLOB_RECURSE files RELATIVE "${support}" "${support}/*")
  foreach(file ${files})
    if(IS_SYMLINK "${support}/${file}")
      file(READ_SYMLINK "${support}/${file}" target)
      cmake_path(IS_PREFIX prefix "${target}" is_inside)
      if(is_inside)
        cmake_path(GET file PARENT_PATH folder)
        file(RELATIVE_PATH target "${prefix}/lib/ferry/${folder}" "${target}")
        file(CREATE_LINK "${target}" "${support}/${file}" SYMBOLIC)
      endif()
    endif()
  endforeach()
endif()
