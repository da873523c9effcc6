#include "tests/app/window/restless/cheap_catalog.h"

#include "simulators/simulators.h"
#include "tests/support/toy.h"

#include <utility>

namespace accelscope::testing {
namespace {

class CheapSimulator final : public Simulator {
public:
    explicit CheapSimulator(std::shared_ptr<const Simulator> real) : m_real(std::move(real)) {}

    [[nodiscard]] const Descriptor& descriptor() const override { return m_real->descriptor(); }

    [[nodiscard]] Result run(const RunSpec& spec, RunContext& context) const override
    {
        if (spec.parameters["scheduler"] == Value("ceiba") || spec.parameters["scheduler"] == Value("ppo")) {
            return Result::infeasible("it takes too long for a test");
        }
        RunSpec bounded = spec;
        for (const auto& [name, most] : {std::pair("requests", Value(40)), {"steps", 20}, {"seconds", 0.01}}) {
            if (const Value& value = spec.parameters[name]; value.isNumber() && most < value) {
                bounded.parameters.set(name, most);
            }
        }
        if (spec.has("scheduler") && !spec.has("steps")) {
            bounded.parameters.set("steps", 20);
        }
        return m_real->run(bounded, context);
    }

private:
    std::shared_ptr<const Simulator> m_real;
};

} // namespace

const Catalog& cheapCatalog()
{
    static const Catalog catalog = [] {
        std::vector<std::shared_ptr<const Simulator>> all;
        for (const Catalog* real : {&builtInCatalog(), &toyCatalog()}) {
            for (const auto& simulator : real->simulators()) {
                all.push_back(std::make_shared<CheapSimulator>(simulator));
            }
        }
        return Catalog(std::move(all));
    }();
    return catalog;
}

} // namespace accelscope::testing
