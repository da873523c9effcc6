#pragma once

#include "core/model/input_file.h"
#include "simulators/edge/models/operator_counts.h"

#include <map>
#include <optional>

namespace accelscope {
class TextTable;
}

namespace accelscope::edge {

struct Model {
    std::string name;
    std::string family;
    std::string kind;                     ///< "hybrid", "cnn", "transformer" or "other"
    std::optional<OperatorCounts> counts; ///< without them the model can be shown, but no fit can use it
    std::optional<double> publishedTop1;  ///< a share, in FP32
    std::optional<double> baselineMs;     ///< what ETBench's score divides
};

/// ETBench's 33 models.
[[nodiscard]] const std::vector<Model>& suiteModels();

/// Spellings of one name have one key: letter case, and the choice of hyphen, underscore or space, do not matter.
[[nodiscard]] std::string modelKey(std::string_view name);

/// A model's name, from a path such as "out/resnet18.onnx" or from the name itself.
[[nodiscard]] std::string_view nameOfModelFile(std::string_view path);

/// Drops a last word that names a number format, as in "resnet18.int8", so that a model's formats pair up.
[[nodiscard]] std::string_view withoutFormatSuffix(std::string_view name);

/// A model of the suite, or else a built-in network of fixed size. Separators in the name are ignored.
[[nodiscard]] std::optional<Model> findKnownModel(std::string_view name);
[[nodiscard]] std::vector<std::string> knownModelNames();

/// The leading letters of a name: our guess at the family of a model that is not in the suite.
[[nodiscard]] std::string familyFromName(std::string_view name);

[[nodiscard]] Model modelOf(const Workload& workload);
/// Imports a network at the batch that it was saved with. Throws InputError as importWorkload does.
[[nodiscard]] Workload importAsSaved(const InputFile& file, const std::map<std::string, std::int64_t>& bindings = {});

/// Rounds off the binary residue of the division, which tables would print.
[[nodiscard]] double shareOfPercent(double percent);

/// Whether two sets of counts can be of the same network, allowing for differences between exporters.
[[nodiscard]] bool isSameSize(const OperatorCounts& a, const OperatorCounts& b);

/// Reads counts from the rows of a table that has all of countColumns.
class CountReader {
public:
    explicit CountReader(const TextTable& table);

    /// Empty if the table lacks the columns, or the row leaves one blank.
    [[nodiscard]] std::optional<OperatorCounts> read(std::size_t row) const;

private:
    const TextTable& m_table;
    std::vector<std::size_t> m_columns;
};

} // namespace accelscope::edge
