# The Offload API's part of libferry. Its header and entry points are made from table/api.py.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB table_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/table/*)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(api_header ${FERRY_SUPPORT}/include/offload/OffloadAPI.h)
set(api_files ${api_header} ${generated}/offload_api/implementation.h ${generated}/offload_api/entry_points.c)
add_custom_command(OUTPUT ${api_files} DEPENDS ${table_files} VERBATIM
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/table/generate.py
                           header ${api_header} declarations ${generated}/offload_api/implementation.h
                           definitions ${generated}/offload_api/entry_points.c)

ferry_sources(api_sources offload_api)
target_sources(ferry PRIVATE ${api_sources} ${api_files})
target_include_directories(ferry PRIVATE ${generated} ${FERRY_SUPPORT}/include)

# What -lLLVMOffload finds.
file(CREATE_LINK ../libferry.so.1 ${FERRY_SUPPORT}/libLLVMOffload.so SYMBOLIC)
