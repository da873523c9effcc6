#include "core/compare/field_reader.h"

namespace accelscope {

void FieldReader::locate(const Run& run)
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

Value FieldReaders::operator()(std::size_t run, const std::string& name)
{
    for (FieldReader& reader : m_readers) {
        if (reader.name() == name) {
            return reader(run);
        }
    }
    return m_readers.emplace_back(*m_comparison, name)(run);
}

} // namespace accelscope
