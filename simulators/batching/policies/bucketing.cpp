#include "core/model/parameter_builder.h"
#include "simulators/batching/policies/arrival_queue.h"

#include <set>

namespace accelscope::batching {
namespace {

/// Gives the power of ten nearest to a third of the mean length.
std::int64_t narrowestWidth(double meanLength)
{
    std::int64_t width = 1;
    while (static_cast<double>(width * width) * 10 < meanLength * meanLength / 9) {
        width *= 10;
    }
    return width;
}

/// Bucket b holds the lengths from b * width + 1 to (b + 1) * width. The one with the oldest request goes next.
///
/// No one width suits every load: a narrow one leaves lanes empty until the queue is long, and a wide one pads. So
/// `auto` has narrow buckets, and widens each batch over their neighbours until its lanes are full.
class Bucketing final : public Policy {
public:
    explicit Bucketing(const PolicySetup& setup)
        : m_requests(setup.requests), m_widens(setup.spec.is("bucket_width", "auto")),
          m_width(m_widens ? narrowestWidth(setup.meanLength) : setup.spec.integer("bucket_width"))
    {
    }

    void enqueue(RequestId request) override
    {
        const std::size_t index = bucketOf(request);
        if (index >= m_buckets.size()) {
            m_buckets.resize(index + 1);
        }
        if (m_buckets[index].empty()) {
            m_oldestOfEach.insert(m_oldestOfEach.end(), request);
        }
        m_buckets[index].push(request);
    }

    void requeue(std::span<const RequestId> /*requests*/) override {} // it never splits one

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        // Shorter requests come first, since they do not lengthen the pass.
        const std::size_t first = bucketOf(*m_oldestOfEach.begin());
        std::int32_t lane = 0;
        std::size_t visited = 0;
        do {
            lane = drain(m_buckets[visited <= first ? first - visited : visited], batch, lane);
            ++visited;
        } while (m_widens && lane < batch.lanes() && !m_oldestOfEach.empty());
        batch.pad();
    }

private:
    [[nodiscard]] std::size_t bucketOf(RequestId request) const
    {
        return static_cast<std::size_t>((m_requests.length(request) - 1) / m_width);
    }

    /// Gives the bucket's oldest requests to the lanes from `lane` on, and returns the first lane that is still free.
    std::int32_t drain(ArrivalQueue& bucket, Batch& batch, std::int32_t lane)
    {
        if (bucket.empty()) {
            return lane;
        }
        auto entry = m_oldestOfEach.extract(bucket.oldest());
        for (; lane < batch.lanes() && !bucket.empty(); ++lane) {
            const RequestId request = bucket.pop();
            batch.add(lane, request, m_requests.length(request));
        }
        if (!bucket.empty()) {
            entry.value() = bucket.oldest();
            m_oldestOfEach.insert(std::move(entry));
        }
        return lane;
    }

    const RequestBook& m_requests;
    bool m_widens;
    std::int64_t m_width;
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
                           .orWords({{"auto", "auto", "Set for each batch, as narrow as fills the lanes."}})
                           .byDefault("auto")
                           .group("Policy")},
        .make = makePolicy<Bucketing>};
}

} // namespace accelscope::batching
