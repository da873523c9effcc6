# accelscope_layer(NAME [USES layer...] [EXCLUDE regex])
#
# Makes the static library accelscope_NAME from every source file under the current folder. Its include path shows
# only its own folder and the layers that it uses, so an include that points outward does not compile.
function(accelscope_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    if(arg_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX "^${CMAKE_CURRENT_SOURCE_DIR}/(${arg_EXCLUDE})")
    endif()
    add_library(accelscope_${name} STATIC ${sources})

    set(visible "${PROJECT_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${visible}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${visible}/${name}" SYMBOLIC)
    target_include_directories(accelscope_${name} PUBLIC "${visible}")

    target_compile_options(accelscope_${name} PRIVATE ${ACCELSCOPE_WARNINGS})
    list(TRANSFORM arg_USES PREPEND accelscope_)
    target_link_libraries(accelscope_${name} PUBLIC ${arg_USES})
endfunction()
