add_executable(clfoldCommands Commands.cpp main.cpp Options.cpp)
set_target_properties(clfoldCommands PROPERTIES
  OUTPUT_NAME clfold-commands RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_compile_definitions(clfoldCommands PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfoldCommands PRIVATE
  clfoldProducts clfoldProgramTune)

add_executable(clfold Front.cpp)
target_link_libraries(clfold PRIVATE clfoldRun)
# Build systems and the layer's cache tell by this file's time that folds may have changed.
set_target_properties(clfold PROPERTIES LINK_DEPENDS "$<TARGET_FILE:clfoldCommands>")
# It finds these beside itself.
add_dependencies(clfold clfold-device clfoldCommands clfoldLayer)
# Loading the shared one is half of what a plain run costs.
if(NOT CLFOLD_SANITIZE)
  target_link_options(clfold PRIVATE -static-libstdc++ -static-libgcc)
endif()
