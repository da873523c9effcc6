#include "views/editor/own_files.h"

#include "core/base/collections.h"
#include "core/base/resources.h"
#include "core/study/input_library.h"
#include "core/study/study_file.h"
#include "core/study/value_set.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace accelscope {
namespace {

/// Changes the parameter's values in the study, and in each case that has its own.
void changeValues(Study& study, const Parameter& parameter,
                  const std::function<void(std::vector<std::string>&)>& change)
{
    std::vector<Assignments*> places{&study.parameters};
    for (Case& one : study.cases) {
        places.push_back(&one.parameters);
    }
    for (Assignments* place : places) {
        if (const Assignment* given = findAssignment(*place, parameter.name)) {
            std::vector<std::string> items = splitSet(given->text);
            change(items);
            assign(*place, {parameter.name, joinSet(items)});
        }
    }
}

void spellOutDefault(Study& study, const Parameter& parameter)
{
    if (findAssignment(study.parameters, parameter.name) == nullptr) {
        study.parameters.push_back({parameter.name, parameter.fallback.toString()});
    }
}

const Descriptor* writersDescriptor(const Study& study, const Catalog& catalog)
{
    std::vector<std::string> ids = mapped<std::string>(study.cases, &Case::simulator);
    ids.insert(ids.begin(), study.simulator);
    for (const std::string& id : ids) {
        const Simulator* simulator = catalog.find(id);
        if (simulator != nullptr && writtenParameter(simulator->descriptor()) != nullptr) {
            return &simulator->descriptor();
        }
    }
    return nullptr;
}

} // namespace

const Parameter* writtenParameter(const Descriptor& descriptor)
{
    return findBy(descriptor.parameters, false, [](const Parameter& one) { return one.invitation.empty(); });
}

const Parameter* writtenParameter(const Study& study, const Catalog& catalog)
{
    const Descriptor* descriptor = writersDescriptor(study, catalog);
    return descriptor != nullptr ? writtenParameter(*descriptor) : nullptr;
}

std::vector<std::string> filesOf(const Study& study, const Parameter& parameter)
{
    std::vector<std::string> files;
    Study copy{.parameters = study.parameters, .cases = study.cases};
    changeValues(copy, parameter, [&](const std::vector<std::string>& items) {
        for (const std::string& item : items) {
            if (!item.empty() && parameter.findChoice(item) == nullptr) {
                addUnique(files, item);
            }
        }
    });
    return files;
}

std::vector<std::string> ownFilesFor(const Study& study, const Parameter& parameter, const Catalog& catalog)
{
    const Parameter* written = writtenParameter(study, catalog);
    auto names = mapped<std::string>(study.designs, &Assignment::name);
    std::erase_if(names, [&](const std::string& name) {
        return (written != nullptr && name.ends_with(written->extensions.front())) == parameter.invitation.empty();
    });
    return names;
}

Study studyToWriteIn(const Parameter& parameter, const Catalog& catalog)
{
    const std::string path = parameter.example.substr(0, parameter.example.rfind('.')) + ".yaml";
    return withFilesRunning(parseStudy(path, resource(path), &catalog), parameter, catalog);
}

Study withFilesRunning(Study study, const Parameter& parameter, const Catalog& catalog)
{
    const std::vector<Case> cases = effectiveCases(study, catalog);
    for (const Condition& condition : parameter.appliesWhen) {
        const std::string& wanted = condition.values.front();
        const auto meetsIt = [&](const Case& one) {
            const Assignment* given = findAssignment(one.parameters, condition.parameter);
            return given != nullptr && contains(splitSet(given->text), wanted);
        };
        if (std::ranges::none_of(cases, meetsIt)) {
            const Parameter& subject = *writersDescriptor(study, catalog)->findParameter(condition.parameter);
            spellOutDefault(study, subject);
            changeValues(study, subject, [&](std::vector<std::string>& items) { addUnique(items, wanted); });
        }
    }
    if (!filesOf(study, parameter).empty()) {
        return study;
    }
    // One that was written and then left out comes back, rather than another copy of the example.
    const std::string name = inputName(parameter.example);
    const Assignment* earlier = findAssignment(study.designs, name);
    const Assignment file{name, earlier != nullptr ? earlier->text : std::string(resource(parameter.example))};
    return withFileAdded(std::move(study), parameter, file);
}

std::string ownNameFor(const Study& study, const Parameter& parameter, const std::string& path)
{
    constexpr qsizetype longestStem = 64;
    static const QRegularExpression unfit("^\\.|[^A-Za-z0-9_.+()-]");
    const QString stem =
        QFileInfo(QString::fromStdString(path)).completeBaseName().replace(unfit, "-").left(longestStem);
    const std::string base = stem.isEmpty() ? parameter.name : stem.toStdString();
    const std::vector<std::string> files = filesOf(study, parameter);
    const auto isTaken = [&](const std::string& name) {
        return findAssignment(study.designs, name) != nullptr || (name != path && contains(files, name));
    };
    std::string name = base + parameter.extensions.front();
    for (int number = 2; isTaken(name); ++number) {
        name = base + "-" + std::to_string(number) + parameter.extensions.front();
    }
    return name;
}

Study withFileAdded(Study study, const Parameter& parameter, const Assignment& file)
{
    assign(study.designs, file);
    spellOutDefault(study, parameter);
    changeValues(study, parameter, [&](std::vector<std::string>& items) {
        std::erase_if(items,
                      [&](const std::string& item) { return item.empty() || parameter.findChoice(item) != nullptr; });
        addUnique(items, file.name);
    });
    return study;
}

Study withFileReplaced(Study study, const Parameter& parameter, const std::string& replaced, const Assignment& file)
{
    if (replaced != file.name) {
        unassign(study.designs, replaced);
        changeValues(study, parameter,
                     [&](std::vector<std::string>& items) { std::ranges::replace(items, replaced, file.name); });
    }
    assign(study.designs, file);
    return study;
}

Study withoutLostMembers(Study study, const Parameter& parameter, const std::string& earlierText)
{
    const std::vector<std::string> files = filesOf(study, parameter);
    const auto isLost = [&](const Assignment& given) {
        if (!given.name.starts_with(parameter.name + ".")) {
            return false;
        }
        // Running a file would tell for sure, but that may take seconds, and this is the window's thread.
        const auto mentionsIt = [name = given.name.substr(parameter.name.size() + 1)](const std::string& text) {
            return text.find('"' + name + '"') != std::string::npos ||
                   text.find('\'' + name + '\'') != std::string::npos;
        };
        return mentionsIt(earlierText) && std::ranges::none_of(study.designs, [&](const Assignment& own) {
                   return contains(files, own.name) && mentionsIt(own.text);
               });
    };
    std::erase_if(study.parameters, isLost);
    for (Case& one : study.cases) {
        std::erase_if(one.parameters, isLost);
    }
    return study;
}

} // namespace accelscope
