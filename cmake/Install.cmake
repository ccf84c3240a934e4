# The installed tree can be moved: its programs find their parts by paths relative to themselves,
# which is why these folders are fixed.
install(TARGETS clfold-device DESTINATION bin COMPONENT runtime)
if(TARGET clfoldLayer)
  install(TARGETS clfold-run DESTINATION bin COMPONENT runtime)
  install(TARGETS clfoldLayer clfoldPreload DESTINATION lib COMPONENT runtime)
endif()
install(FILES README.md NOTICE DESTINATION share/doc/clfold COMPONENT runtime)
install(DIRECTORY docs DESTINATION share/doc/clfold COMPONENT runtime)
if(NOT CLFOLD_BUILD_COMPILER)
  return()
endif()

set_target_properties(clfoldCommands clfoldLibrary PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS clfold EXPORT clfoldTargets DESTINATION bin)
install(TARGETS clfoldCommands DESTINATION lib)
install(TARGETS clfoldLibrary EXPORT clfoldTargets DESTINATION lib)
foreach(header Fold/Fold Frontend/BuildOptions Frontend/Diagnostic Frontend/SourceInput
               Geometry/IndexSpace Geometry/LaunchPlan Geometry/PhysicalSize Geometry/Size
               Geometry/SubGroups Host/Host
               Launch/PhysicalSize Launch/Size Popcount/PopcountForm Target/Traits)
  cmake_path(GET header PARENT_PATH part)
  install(FILES include/clfold/${header}.h DESTINATION include/clfold/${part})
endforeach()
install(FILES tools/completion/clfold.bash DESTINATION share/bash-completion/completions RENAME clfold)
install(FILES tools/completion/_clfold DESTINATION share/zsh/vendor-completions)
install(FILES tools/completion/clfold.fish DESTINATION share/fish/vendor_completions.d)
install(DIRECTORY editors DESTINATION share/clfold)
install(FILES "${CLFOLD_CLANG_HEADERS}/opencl-c-base.h" "${CLFOLD_CLANG_HEADERS}/opencl-c.h"
        DESTINATION share/clfold/include)
# Without what the Makefile's example builds in its own folder.
install(DIRECTORY examples DESTINATION share/doc/clfold USE_SOURCE_PERMISSIONS
        REGEX "/makefile/(mirror[^/]*|\\.gitignore)$" EXCLUDE PATTERN __pycache__ EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(clfoldConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT clfoldTargets NAMESPACE clfold:: DESTINATION lib/cmake/clfold)
install(FILES cmake/clfoldConfig.cmake "${PROJECT_BINARY_DIR}/clfoldConfigVersion.cmake"
        DESTINATION lib/cmake/clfold)
