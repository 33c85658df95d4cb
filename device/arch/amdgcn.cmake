# The device runtime for AMD GPUs, for one `release`: one module for every processor, size of wave
# and version of code object.
file(MAKE_DIRECTORY ${support}/amdgcn)
build_bitcode(${release} ${tools} amdgcn --target=amdgcn-amd-amdhsa
              -Xclang -mcode-object-version=none)
set(archive ${support}/amdgcn/libompdevice.a)
if(FERRY_WRAPPER_TAKES_RUNTIME_${release})
  set(archive ${support}/amdgcn/libferry-amdgcn.a)
endif()
archive_runtime(${archive} amdgcn-amd-amdhsa)
add_custom_target(device-runtime-${release}-amdgcn ALL DEPENDS ${archive})
