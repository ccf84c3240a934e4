clfold_library(Verify
  Arguments.cpp
  Compare.cpp
  Diagnosis.cpp
  OclgrindReport.cpp
  Runner.cpp
  Subject.cpp
  Targets.cpp
  Validator.cpp
  Values.cpp)
target_link_libraries(clfoldVerify PUBLIC clfoldProfile clfoldFold clfoldWorkerClient)
