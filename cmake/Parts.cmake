# Which part may use which. This table gives each library its links, and CheckParts.cmake holds every
# #include to it.
#
# A part is lib/NAME with include/clfold/NAME; a stage is a folder inside one. Each may use those in
# its row, and whatever they may use. A row names only rows above it, so there can be no cycle.

# clfold_part(<name> <used>...) sets CLFOLD_USES_<name> to all that the part may use.
function(clfold_part name)
  set(uses ${ARGN})
  foreach(used IN LISTS ARGN)
    if(NOT used IN_LIST CLFOLD_PARTS)
      message(FATAL_ERROR "${name} uses ${used}, which is not above it in cmake/Parts.cmake.")
    endif()
    list(APPEND uses ${CLFOLD_USES_${used}})
  endforeach()
  list(REMOVE_DUPLICATES uses)
  set(CLFOLD_USES_${name} ${uses} PARENT_SCOPE)
  set(CLFOLD_PARTS ${CLFOLD_PARTS} ${name} PARENT_SCOPE)
endfunction()

# These run beside drivers, which carry an LLVM of their own and crash if they meet another.
clfold_part(Support)
clfold_part(Geometry             Support)
clfold_part(Launch               Geometry)
clfold_part(Launcher             Geometry)
clfold_part(Usage                Geometry)
clfold_part(Target               Geometry)
clfold_part(Device               Launch Target)
clfold_part(Worker               Device Launcher)
clfold_part(Layer                Launch Launcher)
clfold_part(Kit                  Device)
clfold_part(Run                  Usage Device Layer)
clfold_part(tools/clfold-device  Usage Worker Kit)

# These link LLVM and Clang, so none may use Worker.
clfold_part(LLVM)
clfold_part(Scratch              LLVM)
clfold_part(Survey               Device Scratch)
clfold_part(Frontend             Support LLVM)
clfold_part(Analysis             Frontend Launch)
clfold_part(Rewrite              Analysis)
clfold_part(Popcount             Rewrite)
clfold_part(Supply               Popcount)
clfold_part(Spill                Rewrite)
clfold_part(Fold/IR              Rewrite Target)
clfold_part(Fold/Lift            Fold/IR)
clfold_part(Fold/Analysis        Fold/IR)
clfold_part(Fold/Lower           Fold/Analysis)
clfold_part(Fold/Optimise        Fold/Analysis)
clfold_part(Fold                 Fold/Lift Fold/Lower Fold/Optimise Supply Spill)
clfold_part(Settings             Frontend Device Usage)
clfold_part(Host                 Fold)
clfold_part(Offline              Frontend Target Scratch)
clfold_part(Verify               Fold Survey)
clfold_part(Report               Verify Offline Usage)
clfold_part(Tune                 Verify Settings)
clfold_part(Products             Host Report)
clfold_part(LayerService         Verify Layer)
clfold_part(tools/clfold         Products Tune LayerService Run)
