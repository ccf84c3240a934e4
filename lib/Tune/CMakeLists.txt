set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page.css)
file(READ Page.css CLFOLD_PAGE_STYLE)
file(CONFIGURE OUTPUT PageStyle.inc CONTENT "R\"css(@CLFOLD_PAGE_STYLE@)css\"\n" @ONLY)

clfold_library(Tune
  Chart.cpp
  ChartAxis.cpp
  DeviceBench.cpp
  Exploration.cpp
  Expression.cpp
  ExpressionParser.cpp
  Final.cpp
  FirstTiming.cpp
  FoldSearch.cpp
  Html.cpp
  JointSearch.cpp
  LaunchFormulas.cpp
  MacroWalk.cpp
  Page.cpp
  PageFigures.cpp
  PageFile.cpp
  Parameters.cpp
  Problem.cpp
  ProgressDisplay.cpp
  Ranking.cpp
  Rebuild.cpp
  Results.cpp
  Saving.cpp
  Schedule.cpp
  Space.cpp
  Subjects.cpp
  Surrogate.cpp
  T1Arguments.cpp
  T1File.cpp
  TuneByGuessing.cpp
  TuneFile.cpp
  TunedKernel.cpp
  Tuner.cpp
  Variant.cpp
  WorkerPool.cpp)
target_include_directories(clfoldTune PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
