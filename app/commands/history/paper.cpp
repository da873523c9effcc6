#include "app/commands/command.h"
#include "app/workbench/paper/paper_writing.h"
#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/io/files.h"
#include "core/io/yaml.h"
#include "database/transfer.h"

#include <filesystem>

namespace accelscope {
namespace {

void writeExamplePaper(const std::string& path)
{
    const std::map<std::string, std::string_view> files{
        {path, resource("paper/paper.yaml")}, {folderOfPaper(path) + "/paper.tex", resource("paper/paper.tex")}};
    for (const auto& [file, content] : files) {
        if (std::filesystem::exists(file) && readFile(file) != content) {
            throw InputError::inFile(file, 0, "exists already. Give the example a folder of its own");
        }
    }
    for (const auto& [file, content] : files) {
        writeFile(file, content);
        writeStderr("Wrote " + file);
    }
}

int writeWholePaper(const Invocation& invocation)
{
    std::filesystem::path path = invocation.arguments.empty() ? "paper.yaml" : invocation.arguments[0];
    if (std::filesystem::is_directory(path) || !path.has_extension()) {
        path /= "paper.yaml";
    }
    if (invocation.has("--example")) {
        writeExamplePaper(path.string());
    }
    const Paper paper = parsePaper(path.string(), readFile(path.string(), maxYamlBytes));
    const std::string folder = folderOfPaper(path.string());
    Database database(invocation.databasePath());
    std::vector<PreparedExport> exports;
    try {
        exports = preparePaper(database, *invocation.catalog, paper, folder, invocation.runnerOptions());
    } catch (const Cancelled&) {
        writeStderr("Stopped before any file was written. The same command takes up the rest.");
        return 1;
    }
    const PaperReport report = writeExports(database, exports, folder, invocation.replace(), warn);
    const bool hasMoved = report.moved.rowCount() > 0 || invocation.format == Format::Json;
    invocation.print(hasMoved ? std::vector{report.files, report.moved} : std::vector{report.files});
    writeStderr(report.summary());
    if (const std::string bundle = invocation.value("--bundle"); !bundle.empty()) {
        Transfer(database).bundle(withSourcesOfExports(database, report.experiments), bundle,
                                  invocation.has("--force"));
        writeStderr("Wrote " + bundle +
                    ". Anyone can check every file with: accelscope replay --all --figures DIR --db " + bundle);
    }
    return 0;
}

} // namespace

Command paperCommand()
{
    return {"paper",
            "[FILE|DIR]",
            "Write all of a paper's figures, tables and numbers again, and say which moved",
            {0, 1},
            {{"--bundle", "FILE", "Also write the database with which a reviewer checks every file"},
             {"--example", "", "First put the example paper there"},
             forceOption(),
             jobsOption()},
            writeWholePaper};
}

} // namespace accelscope
