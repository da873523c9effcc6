#include "database/format/derived_metrics.h"

#include "core/base/error.h"
#include "core/formats/json.h"
#include "core/study/expression.h"
#include "core/study/study_file.h"

namespace accelscope {
namespace {

using Formulas = std::vector<std::pair<std::string, Expression>>;

/// Leaves out a formula that names a field which none of the stored runs has.
Formulas formulasOf(sql::Connection& connection, std::int64_t experiment)
{
    const std::string study = connection.text(
        "SELECT study FROM experiment_study WHERE experiment = ? AND instr(study, 'derived')", {experiment});
    if (study.empty()) {
        return {};
    }
    std::vector<std::string> known{"case", "simulator", "status", "run", "model_version"};
    for (sql::Query row =
             connection.query("SELECT DISTINCT name FROM experiment_field WHERE experiment = ?", {experiment});
         row.next();) {
        known.push_back(row.text(0));
    }
    Formulas formulas;
    for (const Assignment& derived : parseStudy(connection.path(), study).derived) {
        try {
            formulas.emplace_back(derived.name, Expression(derived.text, known));
        } catch (const InputError&) {
            continue;
        }
        known.push_back(derived.name);
    }
    return formulas;
}

Record derive(const Formulas& formulas, std::initializer_list<const Record*> fields)
{
    Record derived;
    const Expression::Fields field = [&](const std::string& name) {
        for (const Record* record : fields) {
            if (const Value& value = (*record)[name]; !value.isMissing()) {
                return value;
            }
        }
        return derived[name];
    };
    for (const auto& [name, expression] : formulas) {
        if (const Value value = expression.evaluate(field); !value.isMissing()) {
            derived.set(name, value);
        }
    }
    return derived;
}

} // namespace

void storeDerivedMetrics(sql::Connection& connection, std::int64_t experiment, std::int64_t skipped)
{
    const Formulas formulas = formulasOf(connection, experiment);
    if (formulas.empty()) {
        return;
    }
    RecordReader metricReader;
    RecordReader parameterReader;
    sql::Query rows = connection.query(
        "SELECT r.rowid, s.metrics, r.parameters, r.number, c.name, s.simulator, s.status, s.model_version "
        "FROM experiment_run r JOIN result s ON s.id = r.result "
        "JOIN experiment_case c ON c.experiment = r.experiment AND c.number = r.case_number "
        "WHERE r.experiment = ? AND r.number > ?",
        {experiment, skipped});
    while (rows.next()) {
        const Record metrics = metricReader.read(rows.view(1));
        const Record parameters = parameterReader.read(rows.view(2));
        Record about;
        about.set("run", rows.integer(3));
        about.set("case", rows.view(4));
        about.set("simulator", rows.view(5));
        about.set("status", rows.view(6));
        about.set("model_version", rows.integer(7));
        connection.run("UPDATE experiment_run SET derived = ? WHERE rowid = ?",
                       {toJson(derive(formulas, {&metrics, &parameters, &about})), rows.integer(0)});
    }
}

void storeAllDerivedMetrics(sql::Connection& connection)
{
    for (sql::Query row = connection.query("SELECT id FROM experiment"); row.next();) {
        try {
            storeDerivedMetrics(connection, row.integer(0));
        } catch (const InputError&) {
            continue; // its damage is reported when it is opened, and must not lock the user out of the others
        }
    }
}

} // namespace accelscope
