cmake_minimum_required(VERSION 3.20)
project(copying LANGUAGES NONE)

find_package(clfold REQUIRED)
add_custom_target(kernels ALL)
clfold_add_kernels(kernels SOURCES sum.cl LIMITS 64 12 COPY_TO "my kernels")
