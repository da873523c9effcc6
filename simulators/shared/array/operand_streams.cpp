#include "simulators/shared/array/operand_streams.h"

#include <algorithm>
#include <cmath>

namespace accelscope::systolic {
namespace {

/// An operand as it lies in DRAM, in words, and the part of it that one tile takes.
struct TiledMatrix {
    std::int64_t words = 1; ///< of one product
    std::int64_t rowWords = 1;
    std::int64_t tileRows = 1;
    std::int64_t tileColumns = 1;
    int bits = 8;
};

/// Addresses are capped far above any device's, so that a walk over them cannot overflow.
std::int64_t addressRange(double words, int bits)
{
    return static_cast<std::int64_t>(std::min(std::ceil(words * bits / 8), 0x1p50));
}

dram::Stream streamOver(const TiledMatrix& matrix, std::int64_t products, Layout layout, double bytes)
{
    const std::int64_t rows = ceilDiv(matrix.words, matrix.rowWords);
    dram::Stream stream{
        .runBytes = addressRange(static_cast<double>(std::min(matrix.tileColumns, matrix.rowWords)), matrix.bits),
        .strideBytes = addressRange(static_cast<double>(matrix.rowWords), matrix.bits),
        .tileRows = std::min(matrix.tileRows, rows),
        .matrixBytes = addressRange(static_cast<double>(matrix.words) * static_cast<double>(products), matrix.bits),
        .bytes = bytes};
    if (layout == Layout::Tiled) {
        stream.strideBytes = stream.runBytes;
    }
    return stream;
}

} // namespace

std::array<dram::Stream, 5> operandStreams(const ArrayJob& job, const Accelerator& accelerator, const ArrayCost& cost)
{
    const auto [rows, columns] = accelerator.design.shape;
    const auto [m, n, k] = job.gemm;
    const std::int64_t piece = cost.streamLength;
    TiledMatrix inputs{job.inputWords, job.inputRowWords, piece, rows, job.inputBits};
    TiledMatrix filters{k * n, k, columns, rows, job.storedFilterBits()};
    TiledMatrix outputs{job.outputWords, job.outputRowWords, piece, columns, job.outputBits};
    if (cost.dataflow == Dataflow::OutputStationary) {
        inputs.tileRows = rows;
        inputs.tileColumns = filters.tileColumns = k;
        outputs.tileRows = m; // a column fold's row folds follow one another
    } else if (cost.dataflow == Dataflow::InputStationary) {
        inputs.tileRows = outputs.tileRows = columns;
        filters.tileRows = outputs.tileColumns = piece;
    }

    const DramBytes bytes = dramBytes(job, accelerator.design, cost.dram);
    const dram::Stream sumsIn{
        .runBytes =
            addressRange(static_cast<double>(std::min(columns, cost.tiling.alongColumns)) * static_cast<double>(piece),
                         partialSumBits(job, accelerator.design)),
        .bytes = bytes.sumsRead};
    std::array streams{streamOver(inputs, job.products(), accelerator.layout, bytes.inputs),
                       streamOver(filters, job.groups, accelerator.layout, bytes.filters), sumsIn, sumsIn,
                       streamOver(outputs, job.products(), accelerator.layout, bytes.written - bytes.sumsRead)};
    streams[2].strideBytes = streams[3].strideBytes = sumsIn.runBytes;
    streams[3].isWrite = streams[4].isWrite = true;
    return streams;
}

} // namespace accelscope::systolic
