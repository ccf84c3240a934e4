clfold_library(ProgramTune Confirmation.cpp SiteTuner.cpp Sites.cpp Slices.cpp Standing.cpp TuneProgram.cpp)
