#include "core/model/parameter_builder.h"
#include "simulators/batching/policies/arrival_queue.h"

#include <set>

namespace accelscope::batching {
namespace {

/// The power of ten nearest to a third of the mean length.
std::int64_t automaticWidth(double meanLength)
{
    std::int64_t width = 1;
    while (static_cast<double>(width * width) * 10 < meanLength * meanLength / 9) {
        width *= 10;
    }
    return width;
}

/// Bucket b holds the lengths from b * width + 1 to (b + 1) * width. The one with the oldest request goes next.
class Bucketing final : public Policy {
public:
    explicit Bucketing(const PolicySetup& setup)
        : m_requests(setup.requests),
          m_width(static_cast<std::int32_t>(setup.spec.is("bucket_width", "auto") ? automaticWidth(setup.meanLength)
                                                                                  : setup.spec.integer("bucket_width")))
    {
    }

    void enqueue(RequestId request) override
    {
        ArrivalQueue& bucket = bucketOf(request);
        if (bucket.empty()) {
            m_oldestOfEach.insert(m_oldestOfEach.end(), request);
        }
        bucket.push(request);
    }

    void requeue(std::span<const RequestId> /*requests*/) override {} // it never splits one

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        auto entry = m_oldestOfEach.extract(m_oldestOfEach.begin());
        ArrivalQueue& bucket = bucketOf(entry.value());
        fillLanes(batch, bucket, m_requests);
        batch.pad();
        if (!bucket.empty()) {
            entry.value() = bucket.oldest();
            m_oldestOfEach.insert(std::move(entry));
        }
    }

private:
    ArrivalQueue& bucketOf(RequestId request)
    {
        const auto index = static_cast<std::size_t>((m_requests.length(request) - 1) / m_width);
        if (index >= m_buckets.size()) {
            m_buckets.resize(index + 1);
        }
        return m_buckets[index];
    }

    const RequestBook& m_requests;
    std::int32_t m_width;
    std::vector<ArrivalQueue> m_buckets;
    std::set<RequestId> m_oldestOfEach;
};

} // namespace

PolicyKind bucketingPolicy()
{
    return {
        .name = "bucketing",
        .label = "Bucketing",
        .help = "As padding, but each batch comes from one range of lengths.",
        .parameters = {declare::integer("bucket_width", "Bucket width", "The range of lengths that may share a batch.")
                           .unit("steps")
                           .range(1, maxLength)
                           .orWords({{"auto", "auto",
                                      "The power of ten nearest a third of the mean length: 100 for LibriSpeech, "
                                      "and 10 for WMT."}})
                           .byDefault("auto")
                           .group("Policy")},
        .make = makePolicy<Bucketing>};
}

} // namespace accelscope::batching
