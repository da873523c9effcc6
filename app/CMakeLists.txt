find_package(CLI11 REQUIRED)

set(units COLD "window|cluster|commands/(command|completion|describe|slurm)" JOIN ".")
if(ACCELSCOPE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
    accelscope_layer(app USES core simulators database views EXCLUDE "main.cpp|measure/|no_gui.cpp"
                     PRECOMPILED widgets ${units})
    set_target_properties(accelscope_app PROPERTIES AUTOMOC ON)
else()
    accelscope_layer(app USES core simulators database EXCLUDE "main.cpp|measure/|window/" ${units})
endif()
target_link_libraries(accelscope_app PRIVATE CLI11::CLI11)

add_executable(accelscope main.cpp)
target_compile_options(accelscope PRIVATE ${ACCELSCOPE_WARNINGS})
target_link_libraries(accelscope PRIVATE accelscope_app)
set_target_properties(accelscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(measure)
