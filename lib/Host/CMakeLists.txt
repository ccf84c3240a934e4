set(launcher "${PROJECT_SOURCE_DIR}/include/clfold/Launcher/Launcher.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${launcher}")
file(READ "${launcher}" CLFOLD_LAUNCHER)
file(CONFIGURE OUTPUT Launcher.inc CONTENT "R\"launcher(@CLFOLD_LAUNCHER@)launcher\"\n" @ONLY)

set(sources Depfile.cpp HostDevices.cpp HostEnqueue.cpp HostHeader.cpp Manifest.cpp Sarif.cpp)
clfold_library(Host ${sources})
clfold_compile_together(clfoldHost ${sources})
target_include_directories(clfoldHost PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
