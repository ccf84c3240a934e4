add_executable(clfold-run main.cpp)
target_link_libraries(clfold-run PRIVATE clfoldRun)
target_compile_definitions(clfold-run PRIVATE CLFOLD_VERSION="${PROJECT_VERSION}")
add_dependencies(clfold-run check-parts clfoldLayer)
