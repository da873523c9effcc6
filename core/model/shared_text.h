#pragma once

#include <atomic>
#include <string>
#include <utility>

namespace accelscope {

/// Text that never changes, and that its copies share, on any thread. It is as small as a number, which neither
/// std::string nor std::shared_ptr is: a sweep holds millions of values, and few of them are text.
class SharedText {
public:
    /// What a text takes beside its letters.
    static constexpr std::size_t overheadBytes = 48;

    explicit SharedText(std::string text);
    SharedText(const SharedText& other) noexcept : m_shared(other.m_shared)
    {
        if (m_shared != nullptr) {
            m_shared->users.fetch_add(1, std::memory_order_relaxed);
        }
    }
    SharedText(SharedText&& other) noexcept : m_shared(std::exchange(other.m_shared, nullptr)) {}
    SharedText& operator=(SharedText other) noexcept
    {
        std::swap(m_shared, other.m_shared);
        return *this;
    }
    ~SharedText()
    {
        if (m_shared != nullptr) {
            release();
        }
    }

    [[nodiscard]] const std::string& get() const { return m_shared != nullptr ? m_shared->text : empty(); }

    friend bool operator==(const SharedText& a, const SharedText& b)
    {
        return a.m_shared == b.m_shared || a.get() == b.get();
    }
    friend bool operator<(const SharedText& a, const SharedText& b)
    {
        return a.m_shared != b.m_shared && a.get() < b.get();
    }

private:
    struct Shared {
        std::string text;
        std::atomic<std::size_t> users = 1;
    };

    static const std::string& empty();
    void release() noexcept;

    Shared* m_shared; ///< null if it is empty
};

} // namespace accelscope
