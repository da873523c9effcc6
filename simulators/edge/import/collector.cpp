#include "simulators/edge/import/collector.h"

#include "core/base/collections.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace accelscope::edge {
namespace {

constexpr std::size_t warningsSpeltOut = 5;

bool isUnstated(std::string_view text)
{
    return text.empty() || equalIgnoringCase(text, notStated);
}

std::string usualPrecision(std::string_view text)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> spellings{{{"float32", "fp32"},
                                                                                      {"f32", "fp32"},
                                                                                      {"float16", "fp16"},
                                                                                      {"f16", "fp16"},
                                                                                      {"half", "fp16"},
                                                                                      {"bfloat16", "bf16"},
                                                                                      {"i8", "int8"}}};
    std::string word = lowerCase(text);
    const auto* found = findBy(spellings, word, &std::pair<std::string_view, std::string_view>::first);
    return found != nullptr ? std::string(found->second) : word;
}

std::string setupKey(const Setup& setup)
{
    return lowerCase(
        fmt::format("{}\n{}\n{}\n{}\n{}", setup.device, setup.processor, setup.engine, setup.precision, setup.threads));
}

std::uint64_t pairKey(std::size_t setup, std::size_t model)
{
    return std::uint64_t{setup} << 32 | model;
}

/// Adds what is known of a model of that name, unless the counts show that it is another network.
Model withKnownFacts(Model model)
{
    std::optional<Model> known = findKnownModel(model.name);
    if (known && (!model.counts || isSameSize(*model.counts, *known->counts))) {
        if (model.counts) {
            known->counts = model.counts;
        }
        return *known;
    }
    if (model.family.empty()) {
        model.family = familyFromName(model.name);
    }
    if (model.kind.empty()) {
        model.kind = "other";
    }
    return model;
}

std::string_view pluralOf(Collector::Topic topic)
{
    constexpr std::array<std::string_view, 10> plurals{"measurements that are cut off",
                                                       "repeated measurements",
                                                       "bad rows",
                                                       "rows without a latency",
                                                       "notes on power",
                                                       "notes on accuracy",
                                                       "files that hold no measurements",
                                                       "series that were kept apart",
                                                       "names with two definitions",
                                                       "columns that are not read"};
    return plurals.at(static_cast<std::size_t>(topic));
}

} // namespace

std::string_view latencyComplaint(double latencyMs)
{
    if (latencyMs == 0) {
        return "is a zero latency, which no real run has: the run failed, or was too short for the timer";
    }
    if (latencyMs < 0) {
        return "is a negative latency; it must be above zero";
    }
    return latencyMs < 1e-6 || latencyMs > 1e9 ? "is not a latency from 1e-6 to 1e9 ms" : "";
}

void Collector::define(const Model& model)
{
    const auto [found, isNew] = m_definitions.emplace(modelKey(model.name), model);
    if (!isNew && !isSameSize(*found->second.counts, *model.counts)) {
        warn(Topic::Conflict, 0,
             fmt::format("another network is already named {}; the first is used", inQuotes(model.name)));
    }
}

Setup Collector::completed(Setup setup) const
{
    for (const SetupText& text : setupTexts) {
        if (isUnstated(setup.*text.member)) {
            const std::string& byDefault = m_settings.defaults.*text.member;
            setup.*text.member = byDefault.empty() ? notStated : byDefault;
        }
    }
    setup.precision = usualPrecision(setup.precision);
    if (setup.threads == 0) {
        setup.threads = m_settings.defaults.threads;
    }
    return setup;
}

std::size_t Collector::setupIndex(const Setup& setup)
{
    for (const SetupText& text : setupTexts) {
        if (isUnstated(setup.*text.member)) {
            (m_unusedDefaults.*text.member).clear();
        }
    }
    if (setup.threads == 0) {
        m_unusedDefaults.threads = 0;
    }

    Setup whole = completed(setup);
    const auto [found, isNew] = m_setups.try_emplace(setupKey(whole), m_set.setups.size());
    if (isNew) {
        m_set.setups.push_back(std::move(whole));
    }
    return found->second;
}

std::size_t Collector::modelIndex(const Reading& reading)
{
    const auto [found, isNew] = m_models.try_emplace(modelKey(reading.model.name), m_set.models.size());
    if (!isNew) {
        Model& model = m_set.models[found->second];
        if (reading.model.counts && !model.counts) {
            model = withKnownFacts(reading.model);
        } else if (reading.model.counts && !isSameSize(*reading.model.counts, *model.counts)) {
            warn(Topic::Conflict, reading.line,
                 fmt::format("{} has other MACs here than before; the first are used. Give each network its own name",
                             inQuotes(model.name)));
        }
        return found->second;
    }
    Model model = reading.model;
    auto defined = m_definitions.find(found->first);
    if (defined == m_definitions.end()) {
        defined = m_definitions.find(std::string(withoutFormatSuffix(found->first)));
    }
    if (defined != m_definitions.end()) {
        model.counts = defined->second.counts;
        if (model.kind.empty()) {
            model.kind = defined->second.kind;
        }
    }
    m_set.models.push_back(withKnownFacts(std::move(model)));
    return found->second;
}

void Collector::add(const Reading& reading)
{
    if (m_settings.checkpoint) {
        m_settings.checkpoint();
    }
    if (m_set.measurements.size() == maxMeasurements) {
        throw InputError::inFile(fileName(), reading.line,
                                 fmt::format("there are more than the limit of {} measurements", maxMeasurements));
    }
    if (!m_lastSetup || m_lastSetup->first != reading.setup) {
        m_lastSetup = {reading.setup, setupIndex(reading.setup)};
    }
    const std::size_t setup = m_lastSetup->second;
    const std::size_t model = modelIndex(reading);
    const auto [found, isNew] = m_measurements.try_emplace(pairKey(setup, model), m_set.measurements.size());
    if (isNew) {
        m_set.measurements.push_back({setup, model, reading.latencyMs, reading.top1, reading.powerW});
        m_places.push_back({m_files.size() - 1, reading.line});
    } else if (admits(Topic::Repeated)) {
        m_set.warnings.push_back(fmt::format(
            "{}: repeated measurement of {} on the same device, engine, precision and threads. The first ({} ms, at "
            "{}) is kept, and this one ({} ms) is left out",
            placeText({m_files.size() - 1, reading.line}), inQuotes(reading.model.name),
            m_set.measurements[found->second].latencyMs, placeText(m_places[found->second]), reading.latencyMs));
    }
}

bool Collector::holds(const Reading& reading) const
{
    const auto setup = m_setups.find(setupKey(completed(reading.setup)));
    const auto model = m_models.find(modelKey(reading.model.name));
    return setup != m_setups.end() && model != m_models.end() &&
           m_measurements.contains(pairKey(setup->second, model->second));
}

std::string Collector::placeText(Place place) const
{
    return place.line == 0 ? m_files[place.file] : fmt::format("{}:{}", m_files[place.file], place.line);
}

bool Collector::admits(Topic topic)
{
    return ++m_warningCounts[topic] <= warningsSpeltOut;
}

void Collector::warn(Topic topic, std::size_t line, std::string_view message)
{
    if (admits(topic)) {
        m_set.warnings.push_back(fmt::format("{}: {}", placeText({m_files.size() - 1, line}), message));
    }
}

void Collector::reject(const InputError& error)
{
    if (!m_settings.skipsBadRows) {
        throw InputError(fmt::format("{}. Mend it, or leave it out with skip_bad_rows=true", error.what()));
    }
    if (admits(Topic::BadRow)) {
        m_set.warnings.push_back(fmt::format("{}. It is left out", error.what()));
    }
}

void Collector::warnOfUnknownModels()
{
    std::vector<bool> isSeen(m_set.models.size());
    std::vector<std::string> named;
    std::size_t count = 0;
    for (std::size_t index = 0; index < m_set.measurements.size(); ++index) {
        const std::size_t model = m_set.measurements[index].model;
        if (m_set.models[model].counts || isSeen[model]) {
            continue;
        }
        isSeen[model] = true;
        if (++count <= warningsSpeltOut) {
            const std::string& name = m_set.models[model].name;
            const std::string nearest = nearestWord(name, knownModelNames());
            named.push_back(fmt::format("{} ({}{})", inQuotes(name), placeText(m_places[index]),
                                        nearest.empty() ? "" : "; did you mean '" + nearest + "'?"));
        }
    }
    if (count > 0) {
        m_set.warnings.push_back(fmt::format(
            "unknown model{} {}{}. An unknown model's measurements are shown, but predictions cannot learn from them. "
            "Give its ONNX file, under the same name, in `models`",
            count == 1 ? "" : "s", joined(named, ", "),
            count > named.size() ? fmt::format(" and {} more", count - named.size()) : ""));
    }
}

void Collector::warnOfUnusedDefaults()
{
    const auto warnOf = [this](std::string_view name) {
        m_set.warnings.push_back(fmt::format(
            "{0} changes nothing, because every measurement states its own. To select some, use only_{0}", name));
    };
    for (const SetupText& text : setupTexts) {
        if (!(m_unusedDefaults.*text.member).empty()) {
            warnOf(text.name);
        }
    }
    if (m_unusedDefaults.threads > 0) {
        warnOf("threads");
    }
}

MeasurementSet Collector::finish()
{
    for (const auto& [topic, count] : m_warningCounts) {
        if (count > warningsSpeltOut) {
            m_set.warnings.push_back(
                fmt::format("{} more {} are not listed", count - warningsSpeltOut, pluralOf(topic)));
        }
    }
    warnOfUnknownModels();
    warnOfUnusedDefaults();
    return std::move(m_set);
}

} // namespace accelscope::edge
