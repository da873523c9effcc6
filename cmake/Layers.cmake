# accelscope_layer(NAME [FOLDER folder] [USES layer...] [EXCLUDE regex] ...)
#
# Makes the static library accelscope_NAME from every source file under the current folder, or under FOLDER. Its
# include path shows only that folder and the layers that it uses, so an include that points outward does not compile.
# PRECOMPILED, JOIN, COLD and APART are as in accelscope_compile_quickly.
function(accelscope_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;EXCLUDE;PRECOMPILED;APART" "USES;JOIN;COLD")
    if(NOT arg_FOLDER)
        set(arg_FOLDER "${CMAKE_CURRENT_SOURCE_DIR}")
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${arg_FOLDER}/*.cpp" "${arg_FOLDER}/*.h")
    if(arg_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX "^${arg_FOLDER}/(${arg_EXCLUDE})")
    endif()
    add_library(accelscope_${name} STATIC ${sources})
    accelscope_show_folder(accelscope_${name} "${arg_FOLDER}")
    accelscope_compile_quickly(accelscope_${name} FOLDER "${arg_FOLDER}" PRECOMPILED "${arg_PRECOMPILED}"
                               JOIN ${arg_JOIN} COLD ${arg_COLD} APART "${arg_APART}")

    target_compile_options(accelscope_${name} PRIVATE ${ACCELSCOPE_WARNINGS})
    list(TRANSFORM arg_USES PREPEND accelscope_)
    target_link_libraries(accelscope_${name} PUBLIC ${arg_USES})
endfunction()

# Lets the target and its users include the folder's headers, and no others, by their paths from the project's root.
function(accelscope_show_folder target folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE path)
    set(visible "${PROJECT_BINARY_DIR}/include/${target}")
    cmake_path(GET path PARENT_PATH parent)
    file(MAKE_DIRECTORY "${visible}/${parent}")
    file(CREATE_LINK "${folder}" "${visible}/${path}" SYMBOLIC)
    target_include_directories(${target} PUBLIC "${visible}")
endfunction()
