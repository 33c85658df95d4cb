# The device runtime for AMD GPUs, for one `release`: one module for every processor, size of wave
# and version of code object.
file(MAKE_DIRECTORY ${support}/amdgcn)
build_bitcode(${release} ${tools} amdgcn --target=amdgcn-amd-amdhsa
              -Xclang -mcode-object-version=none)
if(release EQUAL 19)
  set(archive ${support}/amdgcn/libferry-amdgcn.a)
  archive_for_host_link(${tools} ${archive} amdgcn-amd-amdhsa)
else()
  set(archive ${support}/amdgcn/libompdevice.a)
  add_custom_command(OUTPUT ${archive} DEPENDS ${bitcode} VERBATIM
    COMMAND ${tools}/llvm-ar rcs ${archive} ${bitcode})
endif()
configure_file(arch/amdgcn-explain-symbol ${support}/amdgcn/explain-symbol COPYONLY)
add_custom_target(device-runtime-${release}-amdgcn ALL DEPENDS ${archive})
