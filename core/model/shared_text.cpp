#include "core/model/shared_text.h"

namespace accelscope {

SharedText::SharedText(std::string text) : m_shared(text.empty() ? nullptr : new Shared{std::move(text)}) {}

const std::string& SharedText::empty()
{
    static const std::string none;
    return none;
}

void SharedText::release() noexcept
{
    if (m_shared->users.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        delete m_shared;
    }
}

} // namespace accelscope
