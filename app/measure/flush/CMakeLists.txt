find_package(OpenCL QUIET)

add_library(accelscope_measure_flush STATIC flush_command.cpp flush_sweep.cpp)
target_compile_options(accelscope_measure_flush PRIVATE ${ACCELSCOPE_WARNINGS})
target_link_libraries(accelscope_measure_flush PRIVATE CLI11::CLI11)

if(OpenCL_FOUND)
    target_sources(accelscope_measure_flush PRIVATE opencl_device.cpp)
    target_link_libraries(accelscope_measure_flush PRIVATE OpenCL::OpenCL)
else()
    message(STATUS "OpenCL was not found, so 'accelscope-measure flush' will only say how to get it")
    target_sources(accelscope_measure_flush PRIVATE no_opencl.cpp)
endif()
