# The pages are made from --help, which a cross build cannot run.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(everyPage "clfold clfold-verify clfold-tune clfold-report clfold-devices clfold-run clfold-device")

# add_page(<name> <summary> <program> [<subcommand>])
function(add_page name summary program)
  add_custom_command(
    OUTPUT ${name}.1
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/make-page.sh" ${name}.1 ${PROJECT_VERSION} "${summary}"
            "${everyPage}" $<TARGET_FILE:${program}> ${ARGN}
    DEPENDS ${program} make-page.sh help-to-man.awk
    VERBATIM)
  add_custom_target(${name}-page ALL DEPENDS ${name}.1)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.1" DESTINATION share/man/man1)
endfunction()

add_page(clfold-device "build and run OpenCL kernels on a device" clfold-device)
if(CLFOLD_BUILD_COMPILER)
  add_page(clfold "fold OpenCL C kernels for devices with small work-groups" clfold)
  add_page(clfold-verify "compare a folded kernel with its original on a device" clfold verify)
  add_page(clfold-tune "find the fastest fold that gives the right results" clfold tune)
  add_page(clfold-report "say whether a kernel fits a device, and if not, why" clfold report)
  add_page(clfold-devices "list OpenCL devices and their limits" clfold devices)
  add_page(clfold-run "repair the launches of an unmodified OpenCL program" clfold run)
endif()
