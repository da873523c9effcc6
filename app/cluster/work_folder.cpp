#include "app/cluster/work_folder.h"

#include "app/cluster/job_array.h"
#include "core/base/build_info.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/result_codec.h"
#include "core/io/files.h"
#include "core/model/bytes.h"
#include "core/study/study_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace accelscope::cluster {

namespace fs = std::filesystem;

WorkFolder::~WorkFolder()
{
    if (m_lock >= 0) {
        close(m_lock);
    }
}

bool WorkFolder::exists() const
{
    std::error_code error;
    return fs::exists(m_path, error);
}

void WorkFolder::claim()
{
    std::error_code error;
    fs::create_directories(m_path, error);
    m_lock = open((m_path + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (m_lock < 0) {
        throw InputError::inFile(
            m_path, 0,
            fmt::format("cannot be written: {}. Choose another folder with --work-dir",
                        (error ? error : std::error_code(errno, std::generic_category())).message()));
    }
    struct flock whole{};
    whole.l_type = F_WRLCK;
    whole.l_whence = SEEK_SET;
    // Any other error means a file system without locks, which is no reason to stop.
    if (fcntl(m_lock, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN)) {
        throw std::runtime_error("another accelscope is already running this sweep on Slurm, in " + m_path);
    }
}

void WorkFolder::remove()
{
    close(std::exchange(m_lock, -1)); // NFS cannot remove a folder that holds an open file
    std::error_code error;
    fs::remove_all(m_path, error);
}

bool WorkFolder::hasPlan() const
{
    return fs::exists(m_path + "/plan");
}

void WorkFolder::writePlan(const Plan& plan)
{
    ByteWriter bytes;
    bytes.text(buildInfo().sourceHash);
    bytes.text(writeStudy(plan.study));
    bytes.integer(plan.tasks);
    bytes.text(std::string(plan.isWanted.begin(), plan.isWanted.end()));
    bytes.count(plan.inputs.size());
    for (const auto& [path, file] : plan.inputs) {
        bytes.text(path);
        bytes.text(file->name);
        bytes.count(file->isFolder ? 1 : 0);
        bytes.text(file->isFolder ? encodeFolder(file->members) : file->content);
    }
    writeFile(m_path + "/plan", bytes.take());
}

Plan WorkFolder::readPlan() const
{
    const std::string source = m_path + "/plan";
    const std::string whole = readFile(source, std::numeric_limits<std::uint64_t>::max());
    ByteReader bytes(whole);
    if (bytes.text() != buildInfo().sourceHash) {
        throw std::runtime_error("this accelscope was built from other sources than the one that submitted the sweep, "
                                 "so its results could differ. Submit the sweep again");
    }
    Plan plan{.study = parseStudy(source, bytes.text())};
    plan.tasks = bytes.integer();
    ByteReader::require(plan.tasks >= 1);
    const std::string wanted = bytes.text();
    plan.isWanted.assign(wanted.begin(), wanted.end());
    for (std::size_t left = bytes.length(); left > 0; --left) {
        const std::string path = bytes.text();
        const std::string name = bytes.text();
        const bool isFolder = bytes.count() != 0;
        plan.inputs[path] =
            std::make_shared<const InputFile>(isFolder ? InputFile::fromMembers(name, decodeFolder(bytes.text()))
                                                       : InputFile::fromBytes(name, bytes.text()));
    }
    return plan;
}

std::vector<std::string> WorkFolder::writeScript(const std::string& program)
{
    const std::string script = m_path + "/task.sh";
    writeFile(script, "#!/bin/sh\nexec \"$1\" slurm-task \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n");
    return {script, program, m_path};
}

std::string WorkFolder::database(std::int64_t task) const
{
    return fmt::format("{}/task-{}.db", m_path, task);
}

std::string WorkFolder::log(std::int64_t task) const
{
    return m_path + "/" + JobArray::logName(std::to_string(task));
}

TaskProgress WorkFolder::progress(std::int64_t task) const
{
    try {
        const std::string text = readFile(fmt::format("{}/task-{}.progress", m_path, task));
        const std::vector<std::string_view> numbers = split(trimmed(text), ' ');
        return {parseInteger(numbers.front()).value_or(0),
                numbers.size() == 2 ? parseInteger(numbers[1]).value_or(0) : 0};
    } catch (const InputError&) {
        return {}; // not written yet, or being replaced on another host
    }
}

void WorkFolder::setProgress(std::int64_t task, TaskProgress progress)
{
    writeFile(fmt::format("{}/task-{}.progress", m_path, task),
              fmt::format("{} {}\n", progress.runs, progress.experiment));
}

std::chrono::steady_clock::duration pauseAfter(std::chrono::steady_clock::duration spent)
{
    return std::clamp<std::chrono::steady_clock::duration>(spent / 10, std::chrono::milliseconds(500),
                                                           std::chrono::seconds(30));
}

} // namespace accelscope::cluster
