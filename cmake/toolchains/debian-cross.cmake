# Clang with Debian's libraries for `triple`, or with those of CMAKE_SYSROOT.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_STRIP ${triple}-strip CACHE FILEPATH "")

# The programs print their own manual pages.
set(libraries /usr/${triple})
if(CMAKE_SYSROOT)
  set(libraries "${CMAKE_SYSROOT}")
endif()
find_program(CLFOLD_QEMU qemu-${CMAKE_SYSTEM_PROCESSOR} NO_CMAKE_FIND_ROOT_PATH)
if(CLFOLD_QEMU)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${CLFOLD_QEMU}" -L "${libraries}")
endif()
