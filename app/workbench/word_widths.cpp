#include "app/workbench/word_widths.h"

#include "core/base/collections.h"
#include "core/base/text.h"

#include <set>

namespace accelscope {
namespace {

/// One for each case and each choice that it compares. Those are left out whose buffers something else may resize.
std::vector<const Run*> runsToMeasure(const Comparison& comparison)
{
    constexpr std::size_t most = 16;
    std::set<std::vector<Value>> seen;
    std::vector<const Run*> runs;
    for (auto run = comparison.runs().begin(); run != comparison.runs().end() && runs.size() < most; ++run) {
        std::vector<Value> key{run->caseIndex};
        for (const std::string& axis : comparison.experiment().cases.at(run->caseIndex).axes) {
            key.push_back(run->parameters[axis].isNumber() ? Value() : run->parameters[axis]);
        }
        const Value& scale = run->parameters["scale"];
        if (run->status == Status::Ok && (scale.isMissing() || scale == 1) && seen.insert(key).second &&
            std::ranges::none_of(*run->parameters.names(), [](auto& name) { return name.starts_with("level."); })) {
            runs.push_back(&*run);
        }
    }
    return runs;
}

} // namespace

std::map<std::string, double> wordWidths(const Comparison& comparison, ResultSource& source)
{
    std::vector<std::string> names = comparison.parameterNames();
    std::erase_if(names, [&](const std::string& name) {
        const Parameter* parameter = comparison.findParameter(name);
        return parameter == nullptr || parameter->unit != "words";
    });
    std::map<std::string, double> widths;
    for (const Run* run : names.empty() ? std::vector<const Run*>() : runsToMeasure(comparison)) {
        const std::shared_ptr<const Result> result = source.withTables(*run);
        const Table* blocks = result->findTable("blocks");
        for (std::size_t row = 0; blocks != nullptr && row < blocks->rowCount(); ++row) {
            const std::string setBy = blocks->at(row, "parameters").toString();
            const Value& bytes = blocks->at(row, "bytes");
            for (const std::string& name : names) {
                if (bytes.isNumber() && run->parameters[name].isNumber() && contains(split(setBy, ' '), name)) {
                    const double bits = 8 * bytes.number() / run->parameters[name].number();
                    double& known = widths.try_emplace(name, bits).first->second;
                    known = known == bits ? bits : 0;
                }
            }
        }
    }
    std::erase_if(widths, [](const auto& width) { return width.second == 0; });
    return widths;
}

} // namespace accelscope
