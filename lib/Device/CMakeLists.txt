clfold_library(Device WireReader.cpp WireWriter.cpp WorkerClient.cpp WorkerCommand.cpp WorkerProcess.cpp)
