# Language, warnings and caching, shared by every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Assertions stay on in the default build: a broken invariant must stop a fold.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O1)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE_PROGRAM}")
endif()

# Otherwise `stat` fails on a 32-bit board for a file whose size or inode number is large.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()

add_compile_options(-fno-semantic-interposition)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CLFOLD_WERROR)
  add_compile_options(-Werror)
endif()
if(CLFOLD_SANITIZE)
  add_compile_options(-fsanitize=${CLFOLD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CLFOLD_SANITIZE})
endif()

# Compiles the sources as one, so that Clang's headers, which take far longer than our code, are read once.
function(clfold_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ast)
endfunction()

# clfold_library(<Part> <sources>...) makes the static library clfold<Part>, and links it to the parts
# that Parts.cmake gives it.
function(clfold_library part)
  add_library(clfold${part} STATIC ${ARGN})
  target_include_directories(clfold${part} PUBLIC "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(clfold${part} PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
  set(uses ${CLFOLD_USES_${part}})
  # A stage has no library of its own, and the layer is loaded, never linked.
  list(FILTER uses EXCLUDE REGEX "/|^Layer$")
  list(TRANSFORM uses REPLACE "^LLVM$" Clang)
  list(TRANSFORM uses PREPEND clfold)
  target_link_libraries(clfold${part} PUBLIC ${uses})
endfunction()
