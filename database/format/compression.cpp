#include "database/format/compression.h"

#include "core/model/bytes.h"

#include <zstd.h>

namespace accelscope {

std::string compress(std::string_view bytes)
{
    // Setting a context up costs more than packing a small table.
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t bound = ZSTD_compressBound(bytes.size());
    const auto room = std::make_unique_for_overwrite<char[]>(bound); // most of it is never touched
    const std::size_t size = ZSTD_compress2(context.get(), room.get(), bound, bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) {
        throw std::runtime_error(std::string("cannot compress: ") + ZSTD_getErrorName(size));
    }
    return {room.get(), size};
}

std::string decompress(std::string_view frame)
{
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    // A block takes at least 4 bytes, and gives at most 128 KiB. The codes for an unknown or bad size are larger too.
    ByteReader::require(size / (ZSTD_BLOCKSIZE_MAX / 4) <= frame.size());
    if (size > 1ULL << 30) {
        throw DamagedData("the stored data would unpack to more than the limit of 1 GiB");
    }
    std::string bytes(size, '\0');
    ByteReader::require(ZSTD_decompressDCtx(context.get(), bytes.data(), size, frame.data(), frame.size()) == size);
    return bytes;
}

} // namespace accelscope
