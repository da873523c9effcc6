#include "app/window/workspace/why_feed.h"

#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/compare/explain/original_design.h"
#include "core/plot/explain/bounds.h"
#include "core/plot/explain/contrast.h"
#include "core/study/question.h"
#include "database/experiment_reader.h"
#include "views/answer/answer_line.h"
#include "views/answer/why_page.h"
#include "views/figures/figure_board.h"
#include "views/text.h"

#include <set>

namespace accelscope {
namespace {

/// The runs and the metric that the choices come to, and the words and figures for them.
class Explainer {
public:
    Explainer(const Comparison& comparison, ResultSource& source, WhyFeed::Choices choices, PlotFocus focus)
        : m_comparison(comparison), m_source(source), m_choices(std::move(choices)), m_focus(std::move(focus)),
          m_answer(answerOf(comparison, [&](const Run& run) { return source.withTables(run); })),
          m_pair(m_choices.pair ? m_choices.pair : explaining::pairToExplain(comparison, m_answer, m_focus.runs)),
          m_run(m_pair ? m_pair->to : explaining::runToExplain(comparison, m_answer, m_focus.runs))
    {
        if (m_pair) {
            m_contrast.emplace(comparison, *m_pair, source);
            m_metric =
                contains(m_contrast->metrics(), m_choices.metric) ? m_choices.metric : m_contrast->metricFor(m_answer);
        }
    }

    [[nodiscard]] const Answer& answer() const { return m_answer; }
    [[nodiscard]] std::optional<explaining::RunPair> pair() const { return m_pair; }
    [[nodiscard]] std::optional<std::size_t> run() const { return m_run; }

    /// Under the answer, a difference without parts would only repeat it.
    [[nodiscard]] std::string sentence(bool isForPage)
    {
        if (m_contrast && !m_metric.empty()) {
            const bool hasLayer = isForPage && contains(m_contrast->layers(m_metric), m_focus.subject);
            const std::optional<explaining::Difference> usual = m_contrast->split(m_metric, SplitBy::Auto);
            const bool isTelling = isForPage || (usual && usual->split != SplitBy::Auto && standsForAnswer(*usual));
            return isTelling ? m_contrast->sentence(m_metric, hasLayer ? m_focus.subject : "") : "";
        }
        if (!m_run || m_pair) {
            return {};
        }
        explaining::Account account(m_comparison, *m_run, m_source);
        const std::optional<explaining::Bounds> bounds = explaining::boundsOf(account, false);
        return bounds ? explaining::spokenBound(m_comparison, *m_run, *bounds) : "";
    }

    [[nodiscard]] WhyPage::Content page()
    {
        WhyPage::Content content{.pair = m_pair,
                                 .metric = m_metric,
                                 .hasRun = m_run.has_value(),
                                 .hasSteps = m_pair && explaining::differingSettings(m_comparison, *m_pair).size() > 1,
                                 .hasWinner = m_answer.ranking.size() > 1};
        if (m_pair && m_contrast && !m_metric.empty()) {
            listRuns(*m_pair, content);
            std::vector<std::string> metrics = m_contrast->metrics();
            addUnique(metrics, m_metric);
            for (const std::string& metric : metrics) {
                content.metrics.emplace_back(metric, m_comparison.info(metric).label);
            }
            m_choices.waterfall.y = {m_metric};
            addPlot(m_choices.waterfall, {m_pair->from, m_pair->to}, "Why do they differ?", content);
        }
        if (m_run) {
            const std::string name =
                m_pair ? explaining::namesOf(m_comparison, {m_pair->from, *m_run}).names[1] : "this run";
            addPlot(m_choices.limits, {*m_run}, "What limits " + name + "?", content);
        }
        return content;
    }

private:
    /// A metric that is split in place of the answer's explains nothing if it ranks the two runs the other way.
    [[nodiscard]] bool standsForAnswer(const explaining::Difference& difference) const
    {
        const std::string asked = m_answer.metrics.empty() ? m_metric : m_answer.metrics.front();
        const explaining::RunPair pair = m_pair.value_or(explaining::RunPair());
        const Value from = m_comparison.field(pair.from, asked);
        const Value to = m_comparison.field(pair.to, asked);
        const Better better = m_comparison.info(asked).better;
        if (!from.isNumber() || !to.isNumber() || better == Better::Neither) {
            return true;
        }
        const double sign = better == m_comparison.info(m_metric).better ? 1 : -1;
        return sign * (to.number() - from.number()) * (difference.to - difference.from) >= 0;
    }

    /// Of a large sweep, the first runs and those that the answer names. Others are chosen by selecting them.
    void listRuns(explaining::RunPair pair, WhyPage::Content& content) const
    {
        constexpr std::size_t mostListed = 300;
        std::set<std::size_t> runs(m_answer.runs.begin(), m_answer.runs.end());
        runs.insert({pair.from, pair.to});
        for (std::size_t run = 0; run < std::min(m_comparison.runs().size(), mostListed); ++run) {
            runs.insert(run);
        }
        for (const std::size_t run : runs) {
            if (m_comparison.runs()[run].status != Status::Infeasible) {
                content.runs.emplace_back(run, std::to_string(run + 1) + ": " + m_comparison.runLabel(run));
            }
        }
    }

    /// The page has one choice of layer for both figures.
    void addPlot(Figure figure, const std::vector<std::size_t>& runs, const std::string& title,
                 WhyPage::Content& content)
    {
        figure.runs = mapped<std::string>(runs, [](std::size_t run) { return std::to_string(run + 1); });
        figure.title = figure.title.empty() ? title : figure.title;
        Plot plot = buildPlot(m_comparison, figure, m_source, {.subject = m_focus.subject});
        if (plot.subjects.size() > content.subjects.size()) {
            content.subjects = plot.subjects;
            content.subject = plot.subject;
        }
        plot.subjects.clear();
        content.plots.push_back(std::make_shared<const Plot>(std::move(plot)));
    }

    const Comparison& m_comparison;
    ResultSource& m_source;
    WhyFeed::Choices m_choices;
    PlotFocus m_focus;
    Answer m_answer;
    std::optional<explaining::RunPair> m_pair;
    std::optional<std::size_t> m_run;
    std::optional<explaining::Contrast> m_contrast;
    std::string m_metric;
};

} // namespace

WhyFeed::WhyFeed(Session& session, const Catalog& catalog, const std::string& databasePath, AnswerLine& answer,
                 WhyPage& page)
    : m_session(session), m_catalog(catalog), m_answer(answer), m_page(page), m_queue(databasePath),
      m_trialQueue(databasePath)
{
    connect(&page, &WhyPage::visibilityChanged, this, &WhyFeed::request);
    connect(&page, &WhyPage::pairChosen, this, [this](explaining::RunPair pair) {
        m_choices.pair = pair;
        request();
    });
    connect(&page, &WhyPage::metricChosen, this, [this](const std::string& metric) {
        m_choices.metric = metric;
        request();
    });
    connect(&page, &WhyPage::stepsWanted, this, &WhyFeed::trySteps);
    connect(&page, &WhyPage::effectsWanted, this, &WhyFeed::tryEffects);
    connect(&page, &WhyPage::survivalWanted, this, &WhyFeed::trySurvival);
    connect(&answer, &AnswerLine::originalWanted, this, [this] {
        startTrials({}, [original = m_session.origin()](const auto& maker, auto /*pair*/, std::size_t run) {
            return maker.againstOriginal(run, original);
        });
    });
    connect(page.board(), &FigureBoard::figureEdited, this, &WhyFeed::takeFigure);
    connect(page.board(), &FigureBoard::editRequested, this, [this](const std::string& name) {
        if (const auto* plot = findBy(m_plots, name, [](const auto& one) { return one->figure.name; })) {
            emit figureWanted(Figure((*plot)->figure));
        }
    });
}

void WhyFeed::setComparison(std::shared_ptr<const Comparison> comparison, const PlotFocus& focus, bool isSameStudy)
{
    const std::shared_ptr<const Comparison> before = std::exchange(m_comparison, std::move(comparison));
    const auto isSamePoint = [&](std::size_t run) {
        return run < m_comparison->runs().size() && m_comparison->runs()[run].status != Status::Infeasible &&
               before->selectorOf(run) == m_comparison->selectorOf(run);
    };
    if (!isSameStudy) {
        m_choices = {};
    } else if (m_choices.pair && !(isSamePoint(m_choices.pair->from) && isSamePoint(m_choices.pair->to))) {
        m_choices.pair.reset();
    }
    m_focus = focus;
    m_plots.clear();
    m_answer.awaitReason();
    if (isStored()) {
        m_answer.offerOriginal(explaining::hasOriginal(*m_comparison, m_session.origin()));
    }
    m_page.setWaiting(!isSameStudy);
    request();
}

void WhyFeed::setFocus(const PlotFocus& focus)
{
    if (focus.runs != m_focus.runs) {
        m_choices.pair.reset();
    }
    m_focus = focus;
    if (m_page.isVisible()) {
        request();
    }
}

bool WhyFeed::holds(const std::shared_ptr<const Plot>& plot) const
{
    return contains(m_plots, plot);
}

bool WhyFeed::isStored() const
{
    return m_comparison && m_session.experiment() != 0;
}

/// With the page in view the sentence is about its runs, and otherwise about the answer's.
void WhyFeed::request()
{
    const bool isForPage = m_page.isVisible();
    m_queue.supersede([this, isForPage, comparison = isStored() ? m_comparison : nullptr,
                       choices = isForPage ? m_choices : Choices(),
                       focus = isForPage ? m_focus : PlotFocus()](const WorkQueue::Task& task) {
        if (!comparison) {
            task.post([this] { m_answer.awaitReason(); });
            return;
        }
        if (!isForPage && readQuestion(comparison->experiment().study.answer).isOfTrials()) {
            task.post([this] { m_answer.setReason({}); });
            return;
        }
        StoredResults source(task.database(), m_catalog, comparison->experiment().summary.id,
                             StoredResults::Mode::KeepDetails, task.cancel());
        try {
            Explainer explainer(*comparison, source, choices, focus);
            task.post([this, sentence = toQt(explainer.sentence(isForPage))] { m_answer.setReason(sentence); });
            if (isForPage) {
                task.post([this, content = explainer.page()] {
                    m_plots = content.plots;
                    m_page.setContent(content);
                });
            }
        } catch (const InputError&) { // A stored run may have a value that this build refuses.
            if (isForPage) {
                throw;
            }
        }
    });
}

/// A title that the user has not changed goes on naming the runs.
void WhyFeed::takeFigure(Figure figure)
{
    Figure& kept = figure.kind == FigureKind::Waterfall ? m_choices.waterfall : m_choices.limits;
    const auto* shown = findBy(m_plots, figure.name, [](const auto& one) { return one->figure.name; });
    if (shown == nullptr || (*shown)->figure.title == figure.title) {
        figure.title = kept.title;
    }
    kept = std::move(figure);
    request();
}

void WhyFeed::trySteps()
{
    const auto* shown = findBy(m_plots, FigureKind::Waterfall, [](const auto& one) { return one->figure.kind; });
    startTrials(shown != nullptr ? (*shown)->figure.y.front() : "", [](const auto& maker, auto pair, std::size_t run) {
        return maker.steps(pair.value_or(explaining::RunPair{run, run}));
    });
}

void WhyFeed::tryEffects()
{
    startTrials(m_choices.metric, [](const auto& maker, auto /*pair*/, std::size_t run) { return maker.effects(run); });
}

void WhyFeed::trySurvival()
{
    startTrials({}, [](const auto& maker, auto /*pair*/, std::size_t /*run*/) { return maker.survival(); });
}

void WhyFeed::startTrials(const std::string& metric, const MakeTrials& make)
{
    m_trialQueue.supersede([this, metric, make, comparison = isStored() ? m_comparison : nullptr, choices = m_choices,
                            focus = m_focus](const WorkQueue::Task& task) {
        if (!comparison) {
            throw InputError("wait for the study to finish, or stop it, before trying other values");
        }
        const std::int64_t experiment = comparison->experiment().summary.id;
        StoredResults source(task.database(), m_catalog, experiment);
        const Explainer explainer(*comparison, source, choices, focus);
        const std::optional<std::size_t> run = explainer.run();
        if (!run) {
            throw InputError("no run is feasible, so there is none to vary");
        }
        const explaining::TrialMaker maker(*comparison, explainer.answer(), m_catalog,
                                           ExperimentReader(task.database()).loadInputs(experiment), {metric});
        task.post(
            [this, trials = make(maker, explainer.pair(), *run)] { m_session.startWith(trials.study, trials.inputs); });
    });
}

} // namespace accelscope
