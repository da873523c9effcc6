# Precompiled headers and unity builds. Most of a small file's compile time goes on the same library headers and
# template instances as its neighbours', so both are shared. The preset `plain` builds without them.
option(ACCELSCOPE_QUICK_BUILD "Use precompiled headers and unity builds" ON)

set(ACCELSCOPE_STANDARD_HEADERS
    <algorithm> <array> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional>
    <set> <span> <string> <thread> <unordered_map> <variant> <vector> <fmt/core.h>)

# From version 13, GCC's -O2 turns two flags on for x86, and a header precompiled with them serves no file without them.
# Should another GCC refuse the header, it only compiles more slowly.
include(CheckCompilerFlag)
check_compiler_flag(CXX -munroll-only-small-loops ACCELSCOPE_UNROLLS_SMALL_LOOPS)
set(ACCELSCOPE_COLD_OPTIONS -O1 -Wno-error=invalid-pch -Wno-maybe-uninitialized) # -O1 misjudges std::optional
if(ACCELSCOPE_UNROLLS_SMALL_LOOPS)
    list(APPEND ACCELSCOPE_COLD_OPTIONS -munroll-only-small-loops -mvzeroupper)
endif()

# accelscope_precompile(SET HEADERS header... [LIBRARIES target...] [OPTIONS option...])
#
# Precompiles the standard headers and these, for targets that have the same options and at least these libraries.
function(accelscope_precompile set)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES;OPTIONS")
    if(ACCELSCOPE_QUICK_BUILD)
        file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
        add_library(precompiled_${set} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
        target_precompile_headers(precompiled_${set} PRIVATE ${ACCELSCOPE_STANDARD_HEADERS} ${arg_HEADERS})
        target_link_libraries(precompiled_${set} PRIVATE accelscope_basics ${arg_LIBRARIES})
        target_compile_options(precompiled_${set} PRIVATE ${arg_OPTIONS})
    endif()
endfunction()

# accelscope_compile_quickly(TARGET [FOLDER folder] [PRECOMPILED set] [JOIN regex...] [COLD regex...] [APART regex])
#
# The target uses the precompiled set, `standard` by default. The files whose paths from FOLDER start with one regex
# are compiled as one unit, so the names in their anonymous namespaces must differ. A file belongs to the first regex
# that it matches. One that matches none, or matches APART, is compiled alone.
# COLD comes before JOIN: its units are for code that takes little of any benchmark's time, and are optimised less.
function(accelscope_compile_quickly target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;PRECOMPILED;APART" "JOIN;COLD")
    if(NOT ACCELSCOPE_QUICK_BUILD)
        return()
    endif()
    if(NOT arg_PRECOMPILED)
        set(arg_PRECOMPILED standard)
    endif()
    target_precompile_headers(${target} REUSE_FROM precompiled_${arg_PRECOMPILED})

    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    if(arg_APART)
        list(FILTER sources EXCLUDE REGEX "^${arg_FOLDER}/(${arg_APART})")
    endif()
    foreach(regex IN LISTS arg_COLD arg_JOIN)
        set(members ${sources})
        list(FILTER members INCLUDE REGEX "^${arg_FOLDER}/(${regex})")
        list(FILTER sources EXCLUDE REGEX "^${arg_FOLDER}/(${regex})")
        string(REGEX REPLACE "[^a-z]+" "_" unit "${regex}")
        set_source_files_properties(${members} PROPERTIES UNITY_GROUP "${unit}")
        if(regex IN_LIST arg_COLD AND CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
            set(joined "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${unit}_cxx.cxx")
            file(APPEND "${joined}" "") # CMake 3.31's AUTOMOC fails on a file that has properties, but is yet to be written
            set_source_files_properties("${joined}" PROPERTIES COMPILE_OPTIONS "${ACCELSCOPE_COLD_OPTIONS}")
        endif()
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    endforeach()
endfunction()

if(ACCELSCOPE_QUICK_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC takes every joined file for a header, and warns of its anonymous namespace.
    add_compile_options(-Wno-subobject-linkage)
    # Collecting garbage takes a sixth of GCC's time on a joined file, and frees little. This is in KiB.
    add_compile_options(--param=ggc-min-heapsize=786432)
endif()
