clfold_library(Usage Help.cpp OptionTable.cpp OptionValue.cpp)
target_link_libraries(clfoldUsage PUBLIC clfoldLaunch)
