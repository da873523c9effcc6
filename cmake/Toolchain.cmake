# Compiler settings that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF) # moc reads only headers, so it need not wait for the libraries to link
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Replay promises the same bits on every processor: no fused multiply-add, and no vectorised reductions.
add_compile_options(-ffp-contract=off)
add_compile_definitions(EIGEN_DONT_VECTORIZE)

if(ACCELSCOPE_SANITIZE)
    add_compile_options(-fsanitize=${ACCELSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${ACCELSCOPE_SANITIZE})
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Precompiled headers need the sloppiness, and the inode cache spares hashing them for each file.
    set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE_PROGRAM}")
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold ACCELSCOPE_HAS_MOLD)
if(ACCELSCOPE_HAS_MOLD)
    add_link_options(-fuse-ld=mold)
endif()
add_link_options($<$<PLATFORM_ID:Linux>:-Wl,--as-needed>)

# Declarations use designated initialisers and leave most fields to their defaults on purpose.
set(ACCELSCOPE_WARNINGS -Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND ACCELSCOPE_WARNINGS -Wno-restrict) # GCC bug 105329: false alarms inside std::string
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND ACCELSCOPE_WARNINGS -Wno-sign-conversion) # so that -Wconversion means what it does in GCC
    list(APPEND ACCELSCOPE_WARNINGS -Wno-deprecated-declarations) # Clang 19 reports those inside libstdc++ 12
endif()

# A compiler newer than Debian 12's may have new warnings, which must not stop someone who only wants the program.
if(NOT ACCELSCOPE_TESTS AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13))
    list(REMOVE_ITEM ACCELSCOPE_WARNINGS -Werror)
endif()
