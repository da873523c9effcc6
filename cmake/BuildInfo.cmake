# Script: writes OUTPUT with the version, the commit, and a hash of every source under ROOT that a result depends on.
file(GLOB_RECURSE paths RELATIVE "${ROOT}" "${ROOT}/core/*" "${ROOT}/simulators/*" "${ROOT}/resources/presets/*")
list(SORT paths)
set(hashes "")
foreach(path IN LISTS paths)
    file(SHA1 "${ROOT}/${path}" hash)
    string(APPEND hashes "${path} ${hash}\n")
endforeach()
string(SHA1 sources "${hashes}")

execute_process(COMMAND git -C "${ROOT}" describe --always --dirty --abbrev=12 --exclude=*
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
    set(commit unknown)
endif()

# CONFIGURE leaves an unchanged file alone, so nothing is linked again without need.
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[#include "core/base/build_info.h"

accelscope::BuildInfo accelscope::buildInfo()
{
    return {"@VERSION@", "@commit@", "@sources@"};
}
]])
