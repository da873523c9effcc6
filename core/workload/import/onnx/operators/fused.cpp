// ONNX's Attention, and ONNX Runtime's operators for transformers. Each becomes the layers that the built-in
// transformers have in its place, so that a fused export costs what a plain one does.

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/workload/import/onnx/onnx_expansion.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

/// Queries, keys or values, with the axes batch, heads, tokens and head size.
struct Heads : Facts {
    explicit Heads(Facts facts) : Facts(std::move(facts))
    {
        if (tensor.shape.size() != 4) {
            throw InputError(fmt::format("its operand of shape {} needs three or four axes", shapeText(tensor.shape)));
        }
    }

    [[nodiscard]] std::int64_t batch() const { return tensor.shape[0]; }
    [[nodiscard]] std::int64_t count() const { return tensor.shape[1]; }
    [[nodiscard]] std::int64_t tokens() const { return tensor.shape[2]; }
    [[nodiscard]] std::int64_t size() const { return tensor.shape[3]; }
};

struct Operands {
    Heads query;
    Heads key;
    Heads value;
};

/// In positions, the new ones included. They differ where the cache is a buffer of fixed size.
struct CacheLengths {
    std::int64_t read = 0;
    std::int64_t held = 0;
};

class Attention {
public:
    Attention(const NodeView& view, Expansion& expansion) : m_view(view), m_expansion(expansion) {}

    /// ONNX's own, from version 23 on.
    std::vector<Facts> standard()
    {
        const Operands operands{heads("query", m_view.facts(0), "q_num_heads"),
                                heads("key", m_view.facts(1), "kv_num_heads"),
                                heads("value", m_view.facts(2), "kv_num_heads")};
        std::vector<Facts> outputs = attend(operands, cacheLengths(operands, 4), {3, 6});
        if (m_view.shape(0).size() == 3) {
            outputs[0] = merged(Heads(outputs[0]));
        }
        return outputs;
    }

    /// It projects its input to queries, keys and values, and keeps both caches in one tensor.
    std::vector<Facts> projecting(const std::vector<std::size_t>& masks, std::size_t past,
                                  std::optional<std::size_t> pastLength = {})
    {
        const Facts all = m_expansion.add({"qkv", "MatMul", present({0, 1, 2})});
        const std::int64_t third = lastSize(all) / 3;
        const std::vector<std::int64_t> widths = m_view.list("qkv_hidden_sizes", {third, third, third});
        if (widths.size() != 3) {
            throw InputError("qkv_hidden_sizes must have three values");
        }
        const Operands operands = unpacked(all, widths, "num_heads");
        std::vector<Facts> outputs = attend(operands, cacheLengths(operands, past, pastLength), masks);
        outputs[1].tensor.shape.insert(outputs[1].tensor.shape.begin(), 2);
        return {merged(Heads(outputs[0])), outputs[1]};
    }

    std::vector<Facts> multiHead()
    {
        // A packed operand has batch, tokens, heads, which of the operands, and head size.
        const bool packsAll = m_view.shape(0).size() == 5;
        const bool packsKeys = !packsAll && m_view.shape(1).size() == 5;
        std::int64_t biasUsed = 0;
        const auto operand = [&](const std::string& name, std::int64_t index) {
            Facts x =
                m_view.facts(packsAll ? 0 : std::min<std::size_t>(static_cast<std::size_t>(index), packsKeys ? 1 : 2));
            if (const TensorShape shape = x.tensor.shape; shape.size() == 5) {
                x = reshaped(m_expansion.picked(name, x, 3, packsAll ? index : index - 1), {shape[0], shape[1], -1});
            }
            if (m_view.has(3) && x.tensor.shape.size() == 3) {
                const Facts bias = m_expansion.sliced(name, m_view.facts(3), 0, biasUsed, lastSize(x));
                biasUsed += lastSize(x);
                x = m_expansion.add({name + ".bias", "Add", {x, bias}});
            }
            return heads(name, x, "num_heads");
        };
        const Operands operands{operand("query", 0), operand("key", 1), operand("value", 2)};
        std::vector<Facts> outputs = attend(operands, cacheLengths(operands, 6, 8), {4, 5});
        outputs[0] = merged(Heads(outputs[0]));
        return outputs;
    }

    std::vector<Facts> groupQuery()
    {
        const Operands operands = m_view.has(1)
                                      ? rotated(m_view.facts(0), m_view.facts(1), m_view.facts(2), "kv_num_heads")
                                      : unpacked(m_view.facts(0), groupWidths(), "kv_num_heads");
        CacheLengths lengths = cacheLengths(operands, 3);
        if (m_view.has(6) && m_view.tensor(6).values) { // the total length, which tells a full past from a buffer
            lengths.read = std::max(toInteger(m_view.scalar(6)), operands.key.tokens());
            lengths.held = std::max(lengths.read, lengths.held - operands.key.tokens());
        }
        std::vector<Facts> outputs = attend(operands, lengths, {5, 10});
        outputs[0] = merged(Heads(outputs[0]));
        return outputs;
    }

private:
    [[nodiscard]] static std::int64_t lastSize(const Facts& x)
    {
        return x.tensor.shape[axisIndex(-1, x.tensor.shape.size())];
    }

    [[nodiscard]] std::vector<Facts> present(const std::vector<std::size_t>& inputs) const
    {
        std::vector<Facts> found;
        for (const std::size_t input : inputs) {
            if (m_view.has(input)) {
                found.push_back(m_view.facts(input));
            }
        }
        return found;
    }

    [[nodiscard]] std::int64_t headCount(std::string_view attribute) const
    {
        if (m_view.integer(attribute, 0) < 1) {
            throw InputError(fmt::format("{} must be at least 1", attribute));
        }
        return m_view.integer(attribute, 0);
    }

    [[nodiscard]] std::vector<std::int64_t> groupWidths() const
    {
        const std::int64_t queries = headCount("num_heads");
        const std::int64_t keys = headCount("kv_num_heads");
        const std::int64_t size = lastSize(m_view.facts(0)) / checkedAdd(queries, checkedMultiply(2, keys));
        return {queries * size, keys * size, keys * size};
    }

    /// From batch, tokens and width, unless it has its heads already.
    Heads heads(const std::string& name, const Facts& x, std::string_view countAttribute)
    {
        const TensorShape& shape = x.tensor.shape;
        if (shape.size() != 3) {
            return Heads(x);
        }
        return Heads(m_expansion.transposed(
            name + ".heads", reshaped(x, {shape[0], shape[1], headCount(countAttribute), -1}), {0, 2, 1, 3}));
    }

    Facts merged(const Heads& x)
    {
        return reshaped(m_expansion.transposed("merge", x, {0, 2, 1, 3}), {x.batch(), x.tokens(), -1});
    }

    Operands rotated(Facts query, Facts key, const Facts& value, std::string_view keyHeads)
    {
        if (m_view.integer("do_rotary", 0) != 0) {
            query = m_expansion.add({"query.rotary", "RotaryEmbedding", {query}});
            key = m_expansion.add({"key.rotary", "RotaryEmbedding", {key}});
        }
        return {heads("query", query, "num_heads"), heads("key", key, keyHeads), heads("value", value, keyHeads)};
    }

    /// From the three side by side along the last axis.
    Operands unpacked(const Facts& all, const std::vector<std::int64_t>& widths, std::string_view keyHeads)
    {
        Facts query = m_expansion.sliced("query", all, -1, 0, widths[0]);
        Facts key = m_expansion.sliced("key", all, -1, widths[0], widths[1]);
        const Facts value = m_expansion.sliced("value", all, -1, widths[0] + widths[1], widths[2]);
        return rotated(std::move(query), std::move(key), value, keyHeads);
    }

    /// With an input at `pastLength`, the past is a buffer of which that much is in use; all of it, if that is unknown.
    [[nodiscard]] CacheLengths cacheLengths(const Operands& operands, std::size_t past,
                                            std::optional<std::size_t> pastLength = {}) const
    {
        const std::int64_t added = operands.key.tokens();
        if (!m_view.has(past)) {
            return {added, added};
        }
        const std::int64_t before = m_view.shape(past)[axisIndex(-2, m_view.shape(past).size())];
        if (!pastLength || !m_view.has(*pastLength)) {
            return {checkedAdd(before, added), checkedAdd(before, added)};
        }
        return {m_view.tensor(*pastLength).values ? checkedAdd(toInteger(m_view.scalar(*pastLength)), added) : before,
                before};
    }

    /// Gives the context by heads, the caches of keys and of values, and the scores.
    std::vector<Facts> attend(const Operands& operands, CacheLengths lengths, const std::vector<std::size_t>& masks)
    {
        const auto& [query, key, value] = operands;
        if (key.count() < 1 || query.count() % key.count() != 0) {
            throw InputError(
                fmt::format("its {} heads of keys do not divide its {} of queries", key.count(), query.count()));
        }
        const auto withLength = [](const Heads& x, std::int64_t length) -> TensorShape {
            return {x.batch(), x.count(), length, x.size()};
        };
        const std::vector<std::string>& outputs = m_view.node().outputs;
        const bool hasCache = lengths.read != key.tokens() || (outputs.size() > 1 && !outputs[1].empty());
        const Facts keys = hasCache ? m_expansion.cache(key, {key.batch(), key.count(), key.size(), lengths.read})
                                    : m_expansion.transposed("key.transpose", key, {0, 1, 3, 2});
        const Facts values = hasCache ? m_expansion.cache(value, withLength(value, lengths.read)) : Facts(value);

        // The heads that share keys and values are rows of one product, so those are read once.
        const Facts scores = m_expansion.add(
            {"scores", "MatMul", {reshaped(query, {query.batch(), key.count(), -1, query.size()}), keys}});
        std::vector<Facts> masked = present(masks);
        masked.insert(masked.begin(), scores);
        const Facts shares = m_expansion.add({"softmax", "Softmax", masked, {}, scores.tensor.shape});
        const Facts context = m_expansion.add({"context", "MatMul", {shares, values}});

        const TensorShape byHeads{query.batch(), query.count(), query.tokens(), -1};
        std::vector<Facts> results{reshaped(context, byHeads), keys, values, reshaped(scores, byHeads)};
        results[1].tensor = {.shape = withLength(key, lengths.held)};
        results[2].tensor = {.shape = withLength(value, lengths.held)};
        return results;
    }

    const NodeView& m_view;
    Expansion& m_expansion;
};

/// BERT's sum of the rows for words, positions and segments, normalised. It also gives each sample's length.
std::vector<Facts> embedAndNormalise(const NodeView& view, Expansion& expansion)
{
    const Facts& tokens = view.facts(0);
    std::vector<Facts> rows{
        expansion.add({"words", "Gather", {view.facts(2), tokens}}),
        expansion.add({"positions", "Gather", {view.facts(3), view.has(8) ? view.facts(8) : tokens}})};
    if (view.has(1)) {
        rows.push_back(expansion.add({"segments", "Gather", {view.facts(4), view.facts(1)}}));
    }
    const Facts sum = expansion.add({"add", "Sum", rows});
    const Facts normalised = expansion.add({"norm", "LayerNormalization", {sum, view.facts(5), view.facts(6)}});
    const TensorShape samples{view.shape(0)[axisIndex(0, view.shape(0).size())]};
    return {normalised, {.tensor = {.shape = samples, .isInteger = true}, .source = OperandSource::Input}, sum};
}

} // namespace

std::vector<Operator> fusedOperators()
{
    const auto attention = [](std::string_view name, const std::function<std::vector<Facts>(Attention&)>& form) {
        return Operator{
            .names = {name}, .kind = LayerKind::MatMul, .expand = [form](const NodeView& view, Expansion& expansion) {
                Attention whole(view, expansion);
                return form(whole);
            }};
    };
    return {attention(":Attention", &Attention::standard),
            attention("com.microsoft:Attention", [](Attention& whole) { return whole.projecting({3, 5}, 4, 6); }),
            attention("com.microsoft:QAttention", [](Attention& whole) { return whole.projecting({5}, 8); }),
            attention("com.microsoft:MultiHeadAttention", &Attention::multiHead),
            attention("com.microsoft:GroupQueryAttention", &Attention::groupQuery),
            {.names = {"com.microsoft:EmbedLayerNormalization"}, .kind = LayerKind::Norm, .expand = embedAndNormalise}};
}

} // namespace accelscope::onnx_import
