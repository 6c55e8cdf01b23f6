cmake_minimum_required(VERSION 3.25)
project(ruleveil_example LANGUAGES CXX)

find_package(ruleveil 0.1 REQUIRED)
add_executable(example main.cpp)
target_link_libraries(example PRIVATE ruleveil::ruleveil)
