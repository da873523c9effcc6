find_package(CLI11 REQUIRED)

set(ONNXRUNTIME_ROOT "" CACHE PATH "A folder with ONNX Runtime's include/ and lib/, if scripts/install-onnxruntime is not used")
set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
    set(cache "$ENV{HOME}/.cache")
endif()
set(installed "${cache}/accelscope/onnxruntime")

# The glob makes the next build configure again once the script has installed it, and nothing found is cached.
file(GLOB watched CONFIGURE_DEPENDS "${installed}/lib/libonnxruntime.*")
find_path(onnxruntime_include onnxruntime_c_api.h NO_CACHE
          HINTS "${ONNXRUNTIME_ROOT}/include" "${installed}/include"
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(onnxruntime_library onnxruntime NO_CACHE HINTS "${ONNXRUNTIME_ROOT}/lib" "${installed}/lib")

add_library(accelscope_measure_model STATIC
    accuracy.cpp model_command.cpp model_report.cpp power_meter.cpp timing.cpp)
target_compile_options(accelscope_measure_model PRIVATE ${ACCELSCOPE_WARNINGS})
target_link_libraries(accelscope_measure_model PRIVATE accelscope_simulators CLI11::CLI11)

if(onnxruntime_include AND onnxruntime_library)
    message(STATUS "Found ONNX Runtime: ${onnxruntime_library}")
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(STB IMPORTED_TARGET stb)
    target_sources(accelscope_measure_model PRIVATE onnx_runtime.cpp)
    target_include_directories(accelscope_measure_model SYSTEM PRIVATE "${onnxruntime_include}")
    target_link_libraries(accelscope_measure_model PRIVATE ${CMAKE_DL_LIBS})
    # The library is opened by name at run time, so the other commands work without it. Only the build folder's program
    # knows this folder; an installed one looks where the system's loader does.
    cmake_path(GET onnxruntime_library PARENT_PATH folder)
    set_target_properties(accelscope-measure PROPERTIES BUILD_RPATH "${folder}")
    if(ACCELSCOPE_SANITIZE) # whose own dlopen sees the program's RPATH, but not its RUNPATH
        target_link_options(accelscope-measure PRIVATE -Wl,--disable-new-dtags)
    endif()
else()
    message(STATUS "ONNX Runtime was not found, so 'accelscope-measure model' will only say how to get it")
    target_sources(accelscope_measure_model PRIVATE no_onnx_runtime.cpp)
endif()

if(STB_FOUND AND onnxruntime_library)
    target_sources(accelscope_measure_model PRIVATE stb_images.cpp)
    target_link_libraries(accelscope_measure_model PRIVATE PkgConfig::STB)
else()
    target_sources(accelscope_measure_model PRIVATE no_images.cpp)
endif()
