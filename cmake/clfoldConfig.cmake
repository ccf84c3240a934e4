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

# Stops if one of the products is the source, which `clean` would delete, or is made from another too.
function(_clfold_claim source)
  file(REAL_PATH "${source}" original)
  get_property(claimed GLOBAL PROPERTY _clfold_products)
  foreach(product IN LISTS ARGN)
    if(product IN_LIST claimed)
      message(FATAL_ERROR "clfold_add_kernels: two sources would make ${product}; rename one")
    endif()
    set_property(GLOBAL APPEND PROPERTY _clfold_products "${product}")
    if(EXISTS "${product}")
      file(REAL_PATH "${product}" product)
    endif()
    if(product STREQUAL original)
      message(FATAL_ERROR "clfold_add_kernels: COPY_TO would replace ${source}")
    endif()
  endforeach()
endfunction()

# clfold_add_kernels(<target> SOURCES <file>... [LIMITS <size>...] [OPTIONS <flag>...] [COPY_TO <folder>]
#                    [KERNEL_SUFFIX <text>])
#
# For NAME.cl, the target can include "NAME_cl.h". With COPY_TO, that folder gets the folded sources
# and the manifest NAME.json instead. A source that the target has folded before needs a --symbol among
# the OPTIONS, and its header is then "SYMBOL.h".
function(clfold_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "COPY_TO;KERNEL_SUFFIX" "SOURCES;LIMITS;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: clfold_add_kernels(<target> SOURCES <file>... [LIMITS <size>...] "
                        "[OPTIONS <flag>...] [COPY_TO <folder>] [KERNEL_SUFFIX <text>])")
  endif()
  if(arg_OPTIONS MATCHES "(^|;)--limits")
    message(FATAL_ERROR "clfold_add_kernels: pass LIMITS, not --limits among the OPTIONS")
  endif()
  if(DEFINED arg_KERNEL_SUFFIX)
    list(APPEND arg_OPTIONS "--kernel-suffix=${arg_KERNEL_SUFFIX}")
  endif()
  set(own "${CMAKE_CURRENT_BINARY_DIR}/clfold/${target}")
  set(folder "${own}")
  if(arg_COPY_TO)
    cmake_path(ABSOLUTE_PATH arg_COPY_TO BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
               OUTPUT_VARIABLE folder)
    string(REGEX REPLACE "(.)/$" "\\1" folder "${folder}")
  else()
    target_include_directories(${target} PRIVATE "${own}")
  endif()
  set(limits "")
  set(suffixes .cl)
  if(arg_LIMITS)
    list(REMOVE_DUPLICATES arg_LIMITS)
    list(JOIN arg_LIMITS "," limits)
    set(limits "--limits=${limits}")
    list(TRANSFORM arg_LIMITS REPLACE ".+" ".\\0.cl" OUTPUT_VARIABLE suffixes)
  endif()

  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY name)
    if(arg_COPY_TO)
      set(products "${folder}/${name}.json")
      set(flags --manifest "${products}" -o "${folder}/${name}.cl")
      foreach(suffix IN LISTS suffixes)
        list(APPEND products "${folder}/${name}${suffix}")
      endforeach()
    else()
      set(products "${own}/${name}_cl.h")
      get_property(earlier GLOBAL PROPERTY "_clfold_source ${products}")
      if(earlier STREQUAL source AND arg_OPTIONS MATCHES "(^|;)--symbol[=;]([A-Za-z0-9_]+)(;|$)")
        set(products "${own}/${CMAKE_MATCH_2}.h")
      elseif(earlier STREQUAL source)
        message(FATAL_ERROR "clfold_add_kernels: ${target} folds ${source} twice; "
                            "give the second a --symbol among its OPTIONS, which names its header")
      endif()
      set_property(GLOBAL PROPERTY "_clfold_source ${products}" "${source}")
      set(flags --header "${products}")
    endif()
    _clfold_claim("${source}" ${products})
    string(SHA1 key "${products}")
    string(SUBSTRING ${key} 0 10 key)
    # `clfold tune --save` may put one there, which no depfile can know of. A glob would misread some paths.
    cmake_path(REPLACE_FILENAME source .clfold OUTPUT_VARIABLE beside)
    set(settings "")
    if(NOT beside MATCHES "[][*?\"$\\;]")
      file(GLOB settings CONFIGURE_DEPENDS "${beside}")
    endif()
    add_custom_command(
      OUTPUT ${products}
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${own}" "${folder}"
      COMMAND clfold::clfold "${source}" ${limits} ${arg_OPTIONS} ${flags}
              -MF "${own}/${key}.d" --absolute-depfile
      DEPENDS "${source}" ${settings} clfold::clfold
      DEPFILE "${own}/${key}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Folding ${name}"
      VERBATIM)
    # A rule belongs to the folder that makes it, and the target may be another folder's.
    add_custom_target(clfold-${key} DEPENDS ${products})
    add_dependencies(${target} clfold-${key})
  endforeach()
endfunction()

cmake_policy(POP)
