#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace accelscope {

/// The store behind RunContext::shared. It keeps the values used last, and makes each only once even when several
/// threads ask together.
class SharedValues {
public:
    std::shared_ptr<const void> find(const std::string& key, const std::function<std::shared_ptr<const void>()>& make);

private:
    struct Entry {
        std::string key;
        std::mutex making;
        std::shared_ptr<const void> value;
    };

    std::mutex m_mutex;
    std::list<std::shared_ptr<Entry>> m_entries; ///< the last used comes first
};

} // namespace accelscope
