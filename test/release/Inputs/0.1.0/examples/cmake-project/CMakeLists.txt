cmake_minimum_required(VERSION 3.20)
project(mirror LANGUAGES C)

find_package(OpenCL REQUIRED)
find_package(clfold REQUIRED)

add_executable(mirror main.c)
target_link_libraries(mirror PRIVATE OpenCL::OpenCL)
clfold_add_kernels(mirror SOURCES mirror.cl LIMITS 512 64 12)
