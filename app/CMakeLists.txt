find_package(CLI11 REQUIRED)

set(joined "window" "commands" ".")
if(ACCELSCOPE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
    accelscope_layer(app USES core simulators database views EXCLUDE "main.cpp|measure/|no_gui.cpp"
                     PRECOMPILED widgets JOIN ${joined})
    set_target_properties(accelscope_app PROPERTIES AUTOMOC ON)
else()
    accelscope_layer(app USES core simulators database EXCLUDE "main.cpp|measure/|window/" JOIN ${joined})
endif()
target_link_libraries(accelscope_app PRIVATE CLI11::CLI11)

add_executable(accelscope main.cpp)
target_compile_options(accelscope PRIVATE ${ACCELSCOPE_WARNINGS})
target_link_libraries(accelscope PRIVATE accelscope_app)
set_target_properties(accelscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(measure)
