find_package(CLI11 REQUIRED)
include(GNUInstallDirs)

accelscope_layer(app USES core simulators database EXCLUDE "main.cpp|measure/|window/"
                 COLD "cluster|commands" JOIN ".")
target_link_libraries(accelscope_app PRIVATE CLI11::CLI11 ${CMAKE_DL_LIBS})

add_executable(accelscope main.cpp)
target_compile_options(accelscope PRIVATE ${ACCELSCOPE_WARNINGS})
target_link_libraries(accelscope PRIVATE accelscope_app)
set_target_properties(accelscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Tests link the whole program, the window included.
add_library(accelscope_whole INTERFACE)
target_link_libraries(accelscope_whole INTERFACE accelscope_app)

if(ACCELSCOPE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
    accelscope_layer(window FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/window" USES app views PRECOMPILED widgets COLD ".")
    set_target_properties(accelscope_window PROPERTIES AUTOMOC ON)
    target_link_libraries(accelscope_whole INTERFACE $<TARGET_OBJECTS:accelscope_window> accelscope_window)

    target_sources(accelscope-gui PRIVATE $<TARGET_OBJECTS:accelscope_window>)
    target_compile_definitions(accelscope_app PRIVATE ACCELSCOPE_GUI_MODULE="accelscope-gui.so")

    add_dependencies(accelscope accelscope-gui)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}" OUTPUT_VARIABLE lib)
    set_target_properties(accelscope PROPERTIES ENABLE_EXPORTS ON BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
        LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,accelscope_app,accelscope_database,accelscope_core)
    set_property(TARGET accelscope APPEND PROPERTY INSTALL_RPATH $ORIGIN "$ORIGIN/${lib}/accelscope")
    if(ACCELSCOPE_SANITIZE) # whose own dlopen sees the program's RPATH, but not its RUNPATH
        target_link_options(accelscope PRIVATE -Wl,--disable-new-dtags)
    endif()
endif()

add_subdirectory(measure)
