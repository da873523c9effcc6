# accelscope-measure runs on the device under test, so it needs no Qt. Each command is a library in its own folder.

find_package(CLI11 REQUIRED)

# As for the layers, the include path shows this folder alone.
set(visible "${PROJECT_BINARY_DIR}/include/measure")
file(MAKE_DIRECTORY "${visible}/app")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${visible}/app/measure" SYMBOLIC)
include_directories("${visible}")

add_executable(accelscope-measure main.cpp)
set_target_properties(accelscope-measure PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_options(accelscope-measure PRIVATE ${ACCELSCOPE_WARNINGS})

add_subdirectory(flush)
target_link_libraries(accelscope-measure PRIVATE accelscope_measure_flush)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/model/CMakeLists.txt")
    add_subdirectory(model)
    target_link_libraries(accelscope-measure PRIVATE accelscope_measure_model)
    target_compile_definitions(accelscope-measure PRIVATE ACCELSCOPE_MEASURE_MODEL)
endif()
