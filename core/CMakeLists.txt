find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(DATE_INCLUDE_DIR date/date.h REQUIRED) # Howard Hinnant's; its CMake package would choose the locale for us
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
# ONNX's package needs Protobuf found first. A recent Protobuf has a package of its own, which knows its dependencies.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
endif()
find_package(ONNX REQUIRED)

# What all code is compiled with, and so the precompiled headers too.
add_library(accelscope_basics INTERFACE)
target_link_libraries(accelscope_basics INTERFACE fmt::fmt Threads::Threads Eigen3::Eigen nlohmann_json::nlohmann_json)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    target_compile_definitions(accelscope_basics INTERFACE FMT_DEPRECATED_HEAVY_CORE) # keeps fmt::format in fmt/core.h
endif()
accelscope_precompile(standard)

accelscope_layer(core USES basics
    COLD "compare/explain|plot/(columns|explain|figure_request|kinds|machine|network|output|paper|schedule)"
         "workload/import/onnx"
    JOIN "base|model" "io" "formats|figure" "workload" "study|run" "compare|plot" "search")
target_link_libraries(accelscope_core
    PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> PkgConfig::XXHASH ICU::i18n ICU::uc
            $<IF:$<TARGET_EXISTS:ONNX::onnx_proto>,ONNX::onnx_proto,onnx_proto> protobuf::libprotobuf)
target_include_directories(accelscope_core SYSTEM PRIVATE "${DATE_INCLUDE_DIR}")

file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_SOURCE_DIR}/resources/*")
list(FILTER resources EXCLUDE REGEX "^icons/|__pycache__")
# The list is a dependency too, so that a deleted resource leaves the program.
file(CONFIGURE OUTPUT resources.list CONTENT "${resources}")
list(TRANSFORM resources PREPEND "${PROJECT_SOURCE_DIR}/resources/")
add_custom_command(OUTPUT resources.cpp
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}/resources" -DLIST=resources.list -DOUTPUT=resources.cpp
            -P "${PROJECT_SOURCE_DIR}/cmake/EmbedResources.cmake"
    DEPENDS ${resources} "${CMAKE_CURRENT_BINARY_DIR}/resources.list"
            "${PROJECT_SOURCE_DIR}/cmake/EmbedResources.cmake")
add_custom_target(accelscope_build_info
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}" -DOUTPUT=build_info.cpp
            -P "${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake"
    BYPRODUCTS build_info.cpp
    COMMENT "Hashing the models' sources")
target_sources(accelscope_core PRIVATE
    "${CMAKE_CURRENT_BINARY_DIR}/resources.cpp" "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp")
