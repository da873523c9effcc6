cmake_minimum_required(VERSION 3.25)
project(accelscope VERSION 0.1.0 DESCRIPTION "A workbench for studying ML accelerators" LANGUAGES C CXX)

if(POLICY CMP0174)
    cmake_policy(SET CMP0174 NEW) # our functions pass empty arguments on
endif()

option(ACCELSCOPE_GUI "Build the window and drawn figures, which need Qt" ON)
option(ACCELSCOPE_TESTS "Build the tests and benchmarks" OFF)
set(ACCELSCOPE_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(QuickBuild)
include(Layers)

add_subdirectory(core)
add_subdirectory(simulators)
if(ACCELSCOPE_GUI)
    add_subdirectory(views)
endif()
add_subdirectory(app)
add_subdirectory(database) # last, since its small unit keeps a core busy at the end of the build
add_subdirectory(packaging)

if(ACCELSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
