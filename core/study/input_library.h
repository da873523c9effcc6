#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"

namespace accelscope {

/// The input files of one experiment, by path. Each is read once, so a file that changes during a sweep does no harm.
class InputLibrary {
public:
    InputLibrary() = default;
    /// `known` files are used without a look at the disk, as when a stored experiment runs again.
    explicit InputLibrary(InputFiles known) : m_files(std::move(known)) {}

    /// Throws InputError, naming the parameter, if it cannot be read.
    [[nodiscard]] std::shared_ptr<const InputFile> load(const Parameter& parameter, const std::string& path);

    /// From here on this name stands for this content, as one of a study's designs does.
    void hold(const std::string& name, const std::string& content);

    [[nodiscard]] const InputFiles& files() const { return m_files; }

private:
    InputFiles m_files;
};

/// The name under which a simulator knows the file or folder at this path.
[[nodiscard]] std::string inputName(const std::string& path);

} // namespace accelscope
