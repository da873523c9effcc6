#include "core/run/shared_values.h"

#include <algorithm>

namespace accelscope {

std::shared_ptr<const void> SharedValues::find(const std::string& key,
                                               const std::function<std::shared_ptr<const void>()>& make)
{
    constexpr std::size_t capacity = 256;
    std::shared_ptr<Entry> entry;
    {
        const std::lock_guard lock(m_mutex);
        const auto found =
            std::find_if(m_entries.begin(), m_entries.end(), [&](const auto& known) { return known->key == key; });
        if (found != m_entries.end()) {
            m_entries.splice(m_entries.begin(), m_entries, found);
        } else {
            m_entries.push_front(std::make_shared<Entry>());
            m_entries.front()->key = key;
            m_entries.resize(std::min(m_entries.size(), capacity));
        }
        entry = m_entries.front();
    }
    const std::lock_guard lock(entry->making);
    if (!entry->value) {
        entry->value = make();
    }
    return entry->value;
}

} // namespace accelscope
