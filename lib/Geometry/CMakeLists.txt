clfold_library(Geometry IndexSpace.cpp LaunchPlan.cpp PhysicalSize.cpp Size.cpp)
