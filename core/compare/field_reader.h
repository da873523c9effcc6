#pragma once

#include "core/compare/comparison.h"

namespace accelscope {

/// Gives what Comparison::field does, for one field of many runs: it looks the name up once for all the runs that share
/// their names. An object serves one thread.
class FieldReader {
public:
    FieldReader(const Comparison& comparison, std::string name) : m_comparison(&comparison), m_name(std::move(name)) {}

    [[nodiscard]] const std::string& name() const { return m_name; }

    /// The value lasts until the next call.
    [[nodiscard]] const Value& operator()(std::size_t run)
    {
        const Run& one = m_comparison->runs()[run];
        if (one.metrics.names().get() != m_metricNames || one.parameters.names().get() != m_parameterNames) {
            locate(one);
        }
        if (m_record != nullptr) {
            if (const Value& value = (one.*m_record).valueAt(m_index); !value.isMissing()) {
                return value;
            }
        }
        m_computed = m_comparison->field(run, m_name);
        return m_computed;
    }

private:
    void locate(const Run& run)
    {
        m_metricNames = run.metrics.names().get();
        m_parameterNames = run.parameters.names().get();
        m_record = nullptr;
        if (m_name == "case" && !run.parameters.has(m_name)) {
            return; // the name of its case hides a metric of that name
        }
        for (Record Run::* record : {&Run::metrics, &Run::parameters}) {
            m_index = (run.*record).indexOf(m_name);
            if (m_index < (run.*record).size()) {
                m_record = record;
                return;
            }
        }
    }

    const Comparison* m_comparison;
    std::string m_name;
    // Where runs with these names hold the field. The record is null if they do not.
    const void* m_metricNames = nullptr;
    const void* m_parameterNames = nullptr;
    Record Run::* m_record = nullptr;
    std::size_t m_index = 0;
    Value m_computed;
};

/// Keeps a FieldReader for each field that is asked for, as expressions need.
class FieldReaders {
public:
    explicit FieldReaders(const Comparison& comparison) : m_comparison(&comparison) {}

    [[nodiscard]] Value operator()(std::size_t run, const std::string& name)
    {
        for (FieldReader& reader : m_readers) {
            if (reader.name() == name) {
                return reader(run);
            }
        }
        return m_readers.emplace_back(*m_comparison, name)(run);
    }

private:
    const Comparison* m_comparison;
    std::vector<FieldReader> m_readers;
};

} // namespace accelscope
