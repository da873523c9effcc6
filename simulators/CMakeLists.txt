# Each folder is a library that sees core and shared/, and no other simulator. simulators.cpp lists them.

# Each of ours is compiled as one unit. A new simulator, policy or scheduler is compiled file by file, so that its names
# cannot clash with others, and so are the lists that it joins.
set(ours batching serving systolic spatial mobile_gpu edge ipu memory)
set(extensions "(policies|schedulers)/[^/]*$|search/scheduler.cpp")

accelscope_layer(shared FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/shared" USES core JOIN ".")

add_library(accelscope_simulators STATIC simulators.cpp)
accelscope_show_folder(accelscope_simulators "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(accelscope_simulators PRIVATE ${ACCELSCOPE_WARNINGS})

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true *)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME name)
    if(IS_DIRECTORY "${folder}" AND NOT name STREQUAL "shared")
        set(units "")
        if(name IN_LIST ours)
            set(units JOIN ".")
        endif()
        if(name STREQUAL "spatial")
            list(APPEND units COLD "design|report|timeloop")
        endif()
        accelscope_layer(${name} FOLDER "${folder}" USES core shared ${units} APART "${extensions}")
        target_link_libraries(accelscope_simulators PUBLIC accelscope_${name})
    endif()
endforeach()

# Lua as C, which is how conda-forge has it too.
find_package(Lua 5.4 EXACT REQUIRED)
target_include_directories(accelscope_batching SYSTEM PRIVATE "${LUA_INCLUDE_DIR}")
target_link_libraries(accelscope_batching PRIVATE ${LUA_LIBRARIES})
