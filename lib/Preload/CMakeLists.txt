find_package(Threads REQUIRED)

# Every process under `clfold run` loads this. So it needs libc alone, and no sanitizer's runtime.
add_library(clfoldPreload MODULE Api.cpp ElfObject.cpp Libraries.cpp Linux.cpp LinuxHooks.cpp Stubs.cpp)
set_target_properties(clfoldPreload PROPERTIES
  OUTPUT_NAME clfold-preload LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# LinuxHooks.cpp relies on the tail calls of -O2.
target_compile_options(clfoldPreload PRIVATE -O2 -fno-exceptions -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
target_include_directories(clfoldPreload PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_include_directories(clfoldPreload SYSTEM PRIVATE "${CLFOLD_OPENCL_HEADERS}")
target_link_libraries(clfoldPreload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(clfoldPreload PRIVATE -fno-sanitize=all LINKER:--as-needed LINKER:-z,defs LINKER:-z,now
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_dependencies(clfoldLayer clfoldPreload)
