#include "app/workbench/paper/paper_sources.h"

#include "app/gui.h"
#include "app/workbench/execution.h"
#include "app/workbench/exports/exporter.h"
#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/formats/table_writers.h"
#include "core/model/declarations.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/output/stamp.h"
#include "core/plot/paper/named_values.h"
#include "core/plot/paper/table.h"
#include "core/plot/selection.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"
#include "database/history.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace accelscope {
namespace {

std::string describedNumber(std::vector<std::string> words)
{
    std::erase(words, "");
    return joined(words, ", ");
}

void addTableNumbers(const TablePanel& table, const std::string& part, ShownNumbers& numbers)
{
    for (const TableRow& row : table.rows) {
        std::vector<std::string> names{part, row.group};
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            if (index < table.nameColumns) {
                names.push_back(row.cells[index].text);
            } else {
                numbers.emplace_back(describedNumber(concatenated({names, {table.columns[index].title()}})),
                                     row.cells[index].text);
            }
        }
    }
}

/// A row is named by its first cell and its words. A figure of very many marks is followed only by its first.
void addPlottedNumbers(const Plot& plot, const std::string& part, ShownNumbers& numbers)
{
    constexpr std::size_t mostNumbers = 2000;
    const Table table = pivotedNumbers(plot);
    const std::size_t end = numbers.size() + mostNumbers;
    for (std::size_t row = 0; row < table.rowCount() && numbers.size() < end; ++row) {
        std::vector<std::string> names{part};
        for (std::size_t column = 0; column < table.columns().size(); ++column) {
            const Value& cell = table.at(row, column);
            if (column == 0 || cell.isText()) {
                names.push_back(readableValue(cell));
            } else if (cell.isNumber()) {
                numbers.emplace_back(describedNumber(concatenated({names, {table.columns()[column]}})),
                                     readableValue(cell));
            }
        }
    }
}

Plot plotOfPart(const Comparison& comparison, ResultSource& source, const PaperFigure& part, const Paper& paper)
{
    const std::vector<Figure>& figures = comparison.figures();
    const Figure* named = part.own ? &*part.own : findBy(figures, part.name, &Figure::name);
    if (named == nullptr) {
        throw InputError(unknownWord("figure", part.name, mapped<std::string>(figures, &Figure::name)));
    }
    Figure figure = *named;
    figure.name = figure.name.empty() ? paper.exports.front().file : figure.name;
    figure.title = part.title.empty() ? figure.title : part.title;
    figure.serif = figure.serif || paper.serif;
    figure.notes = figure.notes && paper.exports.front().notes;
    figure.arrows.insert(figure.arrows.end(), part.arrows.begin(), part.arrows.end());
    PlotFocus focus{.subject = part.layer};
    for (const std::string& filter : part.runs) {
        for (const std::size_t run : plot::selectRuns(comparison, {.filter = filter})) {
            addUnique(focus.runs, run);
        }
    }
    Plot plot = buildPlot(comparison, figure, source, focus);
    if (!plot.problem.empty()) {
        throw InputError(plot.problem);
    }
    if (!part.layer.empty() && !contains(plot.subjects, part.layer)) {
        throw InputError(unknownWord("layer", part.layer, plot.subjects));
    }
    return plot;
}

} // namespace

std::string PreparedExport::bytes(const Warn& warn) const
{
    const std::string digest = what().sources().front();
    const PageSize size = parsePageSize(what().size);
    if (composition.parts.size() == 1) {
        return figureBytes(composition.parts.front(), digest, size, what().file, warn);
    }
    if (!composition.parts.empty()) {
        return gui::draw(composition, size, lowerCase(std::filesystem::path(what().file).extension().string()), digest,
                         warn);
    }
    std::string text = "% " + stampFor(digest) + "\n";
    for (const auto& [name, shown] : numbers) {
        text += latexMacro(name, shown);
    }
    return text;
}

std::string PreparedExport::encoded() const
{
    return nlohmann::json{{"paper", writePaper(request)}, {"numbers", numbers}}.dump(
        -1, ' ', false, nlohmann::json::error_handler_t::replace);
}

PreparedExport decodePaperRecord(const ExportRecord& record)
{
    const std::string damaged = "the record of a paper's export is damaged";
    try {
        const nlohmann::json read = nlohmann::json::parse(record.request);
        PreparedExport decoded{.request = parsePaper("exported paper", read.at("paper").get<std::string>()),
                               .numbers = read.at("numbers").get<ShownNumbers>()};
        if (decoded.request.exports.size() != 1) {
            throw InputError(damaged);
        }
        return decoded;
    } catch (const nlohmann::json::exception&) {
        throw InputError(damaged);
    }
}

PaperSources::PaperSources(Database& database, const Catalog& catalog, Mode mode, std::string folder)
    : m_database(database), m_catalog(catalog), m_mode(mode), m_folder(std::move(folder))
{
}

std::int64_t PaperSources::experimentOf(const std::string& from, const RunnerOptions& options)
{
    History history(m_database);
    ExecutionRequest request{.runner = options};
    if (m_mode == Mode::Stored || from.find_first_not_of("0123456789abcdef") == std::string::npos) {
        const std::int64_t stored = history.find(from);
        if (m_mode != Mode::Afresh) {
            return stored;
        }
        const Experiment earlier = ExperimentReader(m_database).loadHeader(stored);
        request.study = studyToRepeat(earlier);
        request.knownInputs = ExperimentReader(m_database).loadInputs(stored);
        request.lineage = earlier.summary.lineage;
    } else {
        const std::filesystem::path path = std::filesystem::path(m_folder) / from;
        request.study = findStudy(path.has_extension() ? path.string() : from, m_catalog);
    }
    const ExecutionOutcome outcome = execute(m_database, m_catalog, request);
    if (!outcome.isComplete) {
        throw Cancelled();
    }
    // A paper is written again and again, which must not fill the history with copies.
    const std::string digest = history.summary(outcome.experiment).digest;
    for (const ExperimentSummary& one : history.list()) {
        if (one.digest == digest && one.id < outcome.experiment && one.state == ExperimentState::Complete) {
            history.setDeleted(outcome.experiment, true);
            return one.id;
        }
    }
    return outcome.experiment;
}

const Comparison& PaperSources::pin(std::string& from, PreparedExport& prepared, const RunnerOptions& options)
{
    if (!m_known.contains(from)) {
        const std::int64_t id = experimentOf(from, options);
        if (m_mode == Mode::Afresh) {
            ExperimentWriter(m_database).freeze(id);
        }
        m_known.try_emplace(from, loadComparison(m_database, m_catalog, id));
    }
    const Comparison& comparison = m_known.at(from);
    from = comparison.experiment().summary.digest;
    addUnique(prepared.experiments, comparison.experiment().summary.id);
    return comparison;
}

PreparedExport PaperSources::prepare(const Paper& paper, std::size_t index, const RunnerOptions& options)
{
    PreparedExport prepared{.request = {paper.serif, {paper.exports.at(index)}}};
    PaperExport& one = prepared.request.exports.front();
    Composition& composition =
        prepared.composition = {.name = std::filesystem::path(one.file).stem().string(), .columns = one.columns};
    const auto resultsOf = [&](const Comparison& comparison) {
        using enum StoredResults::Mode;
        return StoredResults(m_database, m_catalog, comparison.experiment().summary.id,
                             m_mode == Mode::Stored ? ReadOnly : KeepDetails, options.cancel);
    };
    try {
        for (PaperFigure& part : one.figures) {
            const std::string letter = one.figures.size() > 1 ? partLetter(composition.parts.size()) : "";
            const Comparison& comparison = pin(part.from, prepared, options);
            StoredResults results = resultsOf(comparison);
            const Plot& plot = composition.parts.emplace_back(plotOfPart(comparison, results, part, prepared.request));
            composition.widths.push_back(part.width);
            plot.figure.kind == FigureKind::Table
                ? addTableNumbers(plot.panels.front().as<TablePanel>(), letter, prepared.numbers)
                : addPlottedNumbers(plot, letter, prepared.numbers);
        }
        for (NamedValue& named : one.values) {
            const Comparison& comparison = pin(named.from, prepared, options);
            StoredResults results = resultsOf(comparison);
            prepared.numbers.emplace_back(named.name, evaluateNamedValue(comparison, results, named));
        }
    } catch (const InputError& error) {
        throw InputError(one.file + ": " + error.what());
    }
    if (one.sharesLegend && composition.parts.size() > 1) {
        shareLegend(composition);
    }
    return prepared;
}

std::vector<std::int64_t> withSourcesOfExports(Database& database, std::vector<std::int64_t> experiments)
{
    const std::vector<ExperimentSummary> stored = History(database).list();
    for (std::size_t at = 0; at < experiments.size(); ++at) {
        for (const ExportRecord& record : ExportLog(database).of(experiments[at])) {
            if (record.kind != export_kind::paper) {
                continue;
            }
            const PreparedExport decoded = decodePaperRecord(record);
            for (const std::string& from : decoded.what().sources()) {
                if (const ExperimentSummary* source = findBy(stored, from, &ExperimentSummary::digest)) {
                    addUnique(experiments, source->id);
                }
            }
        }
    }
    return experiments;
}

} // namespace accelscope
