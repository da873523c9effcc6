#include "core/workload/import/workload_file.h"

#include "core/base/error.h"

namespace accelscope {

ImportOptions importOptionsOf(const RunSpec& spec)
{
    ImportOptions options{.batch = spec.integer("batch"),
                          .skipsBadRows = spec.has("skip_bad_rows") && spec.boolean("skip_bad_rows")};
    if (spec.has("sequence_length")) {
        options.sequenceLength = spec.integer("sequence_length");
    }
    if (spec.has("kv_length")) {
        options.kvLength = spec.integer("kv_length");
    }
    const Record bindings = spec.family("bind.");
    for (std::size_t index = 0; index < bindings.size(); ++index) {
        options.bindings[bindings.nameAt(index)] = bindings.valueAt(index).integer();
    }
    return options;
}

Workload importWorkload(const InputFile& file, const ImportOptions& /*options*/)
{
    throw InputError::inFile(file.name, 0, "this is not a kind of workload file that can be read");
}

std::string reduceWorkloadFile(const InputFile& file)
{
    return file.content;
}

std::vector<Setting> workloadFileSettings(const InputFile& /*file*/)
{
    return {};
}

} // namespace accelscope
