# find_package(clfold) gives the program clfold::clfold, the library clfold::library, and
# clfold_add_kernels.
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(clfold_FOUND FALSE)
  set(clfold_NOT_FOUND_MESSAGE "clfold needs CMake 3.20 or later, for its depfiles")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/clfoldTargets.cmake")

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# clfold_add_kernels(<target> SOURCES <file>... [LIMITS <size>...] [OPTIONS <flag>...] [COPY_TO <folder>])
#
# For NAME.cl, the target can include "NAME_cl.h". With COPY_TO, that folder gets the folded sources
# and the manifest NAME.json instead.
function(clfold_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "COPY_TO" "SOURCES;LIMITS;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: clfold_add_kernels(<target> SOURCES <file>... [LIMITS <size>...] "
                        "[OPTIONS <flag>...] [COPY_TO <folder>])")
  endif()
  set(own "${CMAKE_CURRENT_BINARY_DIR}/clfold/${target}")
  set(limits "")
  if(arg_LIMITS)
    list(JOIN arg_LIMITS "," limits)
    set(limits "--limits=${limits}")
  endif()

  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY name)
    set(folder "${own}")
    if(arg_COPY_TO)
      cmake_path(ABSOLUTE_PATH arg_COPY_TO BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE folder)
      set(product "${folder}/${name}.json")
      set(outputs --manifest "${product}" -o "${folder}/${name}.cl")
      if("${folder}/${name}.cl" STREQUAL source)
        message(FATAL_ERROR "COPY_TO would replace ${source}")
      endif()
    else()
      set(product "${own}/${name}_cl.h")
      set(outputs --header "${product}")
    endif()
    add_custom_command(
      OUTPUT "${product}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${own}" "${folder}"
      COMMAND clfold::clfold "${source}" ${limits} ${arg_OPTIONS} ${outputs} -MF "${own}/${name}.d"
      DEPENDS "${source}" clfold::clfold
      DEPFILE "${own}/${name}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Folding ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE "${product}")
  endforeach()
  if(NOT arg_COPY_TO)
    target_include_directories(${target} PRIVATE "${own}")
  endif()
endfunction()

cmake_policy(POP)
