# accelscope-measure runs on the device under test, so it needs no Qt. Each command is a library in its own folder.

# For a phone, this folder also builds alone, with `flush` only. It then needs just CLI11's headers and OpenCL.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET accelscope_simulators)
    project(accelscope-measure LANGUAGES CXX)
    set(CMAKE_CXX_STANDARD 20)
endif()

find_package(CLI11 REQUIRED)

# As for the layers, the include path shows only this folder and core/base, whose inline functions it may use.
set(visible "${PROJECT_BINARY_DIR}/include/measure")
file(MAKE_DIRECTORY "${visible}/app" "${visible}/core")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${visible}/app/measure" SYMBOLIC)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/../../core/base" "${visible}/core/base" SYMBOLIC)
include_directories("${visible}")

add_executable(accelscope-measure main.cpp)
set_target_properties(accelscope-measure PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_options(accelscope-measure PRIVATE ${ACCELSCOPE_WARNINGS})

add_subdirectory(flush)
target_link_libraries(accelscope-measure PRIVATE accelscope_measure_flush)

if(TARGET accelscope_simulators)
    add_subdirectory(model)
    target_link_libraries(accelscope-measure PRIVATE accelscope_measure_model)
    target_compile_definitions(accelscope-measure PRIVATE ACCELSCOPE_MEASURE_MODEL)
endif()
