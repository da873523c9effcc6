#include "core/io/files.h"

#include "core/base/error.h"
#include "core/io/draft.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string lastError()
{
    return std::generic_category().message(errno);
}

void writeBytes(const std::string& path, std::string_view shownPath, std::string_view bytes, bool sync)
{
    const File file(std::fopen(path.c_str(), "wb"), std::fclose);
    if (!file) {
        throw InputError::inFile(shownPath, 0, "cannot be written: " + lastError());
    }
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0 ||
        (sync && fsync(fileno(file.get())) != 0)) {
        throw std::runtime_error(fmt::format("{}: cannot be written: {}", shownPath, lastError()));
    }
}

} // namespace

std::string readFile(const std::string& path, std::uint64_t limit)
{
    const auto tooLarge = [&] {
        return InputError::inFile(path, 0, fmt::format("is larger than the limit of {} MiB", limit >> 20));
    };
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) {
        throw InputError::inFile(path, 0, "cannot be read: " + lastError());
    }
    std::string bytes;
    std::error_code isNotRegular;
    if (const std::uintmax_t size = fs::file_size(path, isNotRegular); !isNotRegular) {
        if (size > limit) {
            throw tooLarge();
        }
        bytes.reserve(size);
    }
    std::array<char, 1 << 16> block{};
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        if (bytes.size() + count > limit) {
            throw tooLarge();
        }
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get()) != 0) {
        throw InputError::inFile(path, 0, "cannot be read: " + lastError());
    }
    return bytes;
}

bool isWritable(const std::string& path)
{
    return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

void writeFile(const std::string& path, std::string_view bytes)
{
    std::error_code error;
    if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
        writeBytes(path, path, bytes, false); // a pipe or a device must not be replaced
        return;
    }
    Draft draft(path);
    writeBytes(draft.path(), path, bytes, true);
    draft.commit();
}

std::string safeFileName(std::string_view name)
{
    std::string safe(name.substr(0, 120));
    const auto isSpecial = [](char letter) {
        return (letter < 'a' || letter > 'z') && (letter < 'A' || letter > 'Z') && (letter < '0' || letter > '9') &&
               letter != '-' && letter != '.';
    };
    std::ranges::replace_if(safe, isSpecial, '_');
    return safe.empty() || safe.starts_with('.') || safe.starts_with('-') ? "_" + safe : safe;
}

} // namespace accelscope
