add_executable(clfold Commands.cpp main.cpp Options.cpp)
target_compile_definitions(clfold PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(clfold PRIVATE clfoldLayerService clfoldProducts clfoldReport clfoldRun clfoldSettings clfoldTune clfoldVerify)
# It finds its worker beside itself.
add_dependencies(clfold clfold-device)
add_dependencies(clfold clfoldLayer)
