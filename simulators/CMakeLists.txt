# Each folder is a library that sees core and shared/, and no other simulator. simulators.cpp lists them.

# The files that are compiled as one unit. A new simulator, policy or scheduler is compiled file by file, so that its
# names cannot clash, and so are the lists that it joins.
set(joined_shared ".")
set(joined_batching ".")
set(joined_systolic ".")
set(joined_spatial "model|report" "schedulers" "search" "timeloop" ".")
set(joined_mobile_gpu "calibration|profile|kernels" ".")
set(joined_edge "import|models" ".")
set(joined_ipu ".")
set(joined_memory ".")
set(extensions "(policies|schedulers)/[^/]*$|search/scheduler.cpp")

accelscope_layer(shared FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/shared" USES core JOIN ${joined_shared})

add_library(accelscope_simulators STATIC simulators.cpp)
accelscope_show_folder(accelscope_simulators "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(accelscope_simulators PRIVATE ${ACCELSCOPE_WARNINGS})

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true *)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME name)
    if(IS_DIRECTORY "${folder}" AND NOT name STREQUAL "shared")
        accelscope_layer(${name} FOLDER "${folder}" USES core shared JOIN ${joined_${name}} APART "${extensions}")
        target_link_libraries(accelscope_simulators PUBLIC accelscope_${name})
    endif()
endforeach()
