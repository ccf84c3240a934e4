cmake_minimum_required(VERSION 3.20)
project(fold-in-process LANGUAGES CXX)

find_package(clfold REQUIRED)

add_executable(fold-in-process main.cpp)
target_link_libraries(fold-in-process PRIVATE clfold::library)
