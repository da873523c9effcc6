# accelscope_extended is the program as a user has it who followed the manual of a release: that manual's policy,
# scheduler and simulator, unchanged, each with its one line in today's list.

function(list_with_entry list entry)
    set(original "${PROJECT_SOURCE_DIR}/simulators/${list}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
    file(READ "${original}" text)
    string(REPLACE "/* end of the list */" "ENTRY(${entry})" text "${text}")
    file(CONFIGURE OUTPUT "${entry}_list.cpp" CONTENT "@text@" @ONLY)
    target_sources(accelscope_extended PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${entry}_list.cpp")
endfunction()

file(GLOB extensions CONFIGURE_DEPENDS */*.cpp)
add_executable(accelscope_extended "${PROJECT_SOURCE_DIR}/app/main.cpp" ${extensions})
list_with_entry(batching/policies/policies.cpp shortestFirstPolicy)
list_with_entry(spatial/search/scheduler.cpp climbingScheduler)
list_with_entry(simulators.cpp roofline)
target_compile_options(accelscope_extended PRIVATE ${ACCELSCOPE_WARNINGS} -O0)
target_link_libraries(accelscope_extended PRIVATE accelscope_app)
