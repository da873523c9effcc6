#include "tests/support/scratch_folder.h"

#include <unistd.h>

#include <fstream>

namespace accelscope::testing {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder()
{
    static int count = 0;
    m_path = fs::temp_directory_path() / ("accelscope-" + std::to_string(getpid()) + "-" + std::to_string(++count));
    fs::create_directory(m_path);
}

ScratchFolder::~ScratchFolder()
{
    std::error_code error;
    fs::remove_all(m_path, error);
}

std::string ScratchFolder::write(const std::string& name, std::string_view bytes) const
{
    std::ofstream(at(name), std::ios::binary) << bytes;
    return at(name);
}

} // namespace accelscope::testing
