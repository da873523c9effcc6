# Script: writes OUTPUT, a source file that holds the files under ROOT that the file LIST names.
file(READ "${LIST}" paths)
string(STRIP "${paths}" paths)
list(SORT paths)
set(entries "")
foreach(path IN LISTS paths)
    file(READ "${ROOT}/${path}" bytes HEX)
    file(SIZE "${ROOT}/${path}" size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "        {\"${path}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/base/resources.h\"

const std::vector<accelscope::Resource>& accelscope::allResources()
{
    static const std::vector<Resource> resources{
${entries}    };
    return resources;
}
")
