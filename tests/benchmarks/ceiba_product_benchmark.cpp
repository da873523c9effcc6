// The kernel of Ceiba's Transformer beside Eigen's vectorised product, on the products that the policies make.
//
// On x86-64, this file is compiled for AVX2 and for fused multiply-adds, which the kernel must do without. So the
// program needs a processor with both.

#include "core/base/random.h"
#include "simulators/spatial/schedulers/ceiba/network/product.h"

#undef EIGEN_DONT_VECTORIZE
#define Eigen VectorisedEigen // or the linker could mix its functions with those of the product's Eigen
#include <Eigen/Core>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

using namespace accelscope::spatial::ceiba;

namespace {

void addEigenProduct(const Product& product)
{
    using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const auto rows = static_cast<Eigen::Index>(product.rows);
    const auto columns = static_cast<Eigen::Index>(product.columns);
    const auto depth = static_cast<Eigen::Index>(product.depth);
    Eigen::Map<RowMajor>(product.sums, rows, columns).noalias() +=
        Eigen::Map<const RowMajor>(product.left.values, rows, depth) *
        Eigen::Map<const RowMajor>(product.right.values, depth, columns);
}

void product(benchmark::State& state, void (*add)(const Product&))
{
    const auto rows = static_cast<std::size_t>(state.range(0));
    const auto depth = static_cast<std::size_t>(state.range(1));
    const auto columns = static_cast<std::size_t>(state.range(2));
    accelscope::Random random(1);
    std::vector<float> operands((rows + columns) * depth);
    std::ranges::generate(operands, [&] { return static_cast<float>(random.uniform(-1, 1)); });
    std::vector<float> sums(rows * columns);
    for ([[maybe_unused]] const auto iteration : state) {
        add({sums.data(), columns, rows, columns, depth, {operands.data(), depth}, {&operands[rows * depth], columns}});
        benchmark::ClobberMemory();
    }
    state.counters["flops"] = benchmark::Counter(2 * static_cast<double>(rows * depth * columns),
                                                 benchmark::Counter::kIsIterationInvariantRate);
}

/// Tokens, inputs and outputs: the published policy's attention and feed-forward, and the small one's feed-forward.
void sizes(benchmark::internal::Benchmark* benchmark)
{
    benchmark->Args({128, 512, 512})->Args({128, 512, 1024})->Args({32, 16, 32});
}

BENCHMARK_CAPTURE(product, ours, addProduct)->Apply(sizes);
BENCHMARK_CAPTURE(product, ours_128_bits, addProductNarrowly)->Apply(sizes);
BENCHMARK_CAPTURE(product, eigen, addEigenProduct)->Apply(sizes);

} // namespace

BENCHMARK_MAIN();
