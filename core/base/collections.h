#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

// The range algorithms of C++23 that the code needs most. `read` is a function of an item, or a pointer to its member.
namespace accelscope {

template <typename T, typename Items, typename Read>
[[nodiscard]] std::vector<T> mapped(const Items& items, const Read& read)
{
    std::vector<T> results;
    results.reserve(std::size(items));
    for (const auto& item : items) {
        results.push_back(std::invoke(read, item));
    }
    return results;
}

/// Adds from the first item to the last, so the sum is the same to the bit everywhere.
template <typename T, typename Items, typename Read = std::identity>
[[nodiscard]] T sumOf(const Items& items, const Read& read = {})
{
    T sum = 0;
    for (const auto& item : items) {
        sum += std::invoke(read, item);
    }
    return sum;
}

/// The first item that reads as `wanted`, or null.
template <typename Items, typename Wanted, typename Read>
[[nodiscard]] auto* findBy(Items& items, const Wanted& wanted, const Read& read)
{
    const auto found = std::ranges::find(items, wanted, read);
    return found == std::end(items) ? nullptr : &*found;
}

template <typename Items, typename Wanted>
[[nodiscard]] bool contains(const Items& items, const Wanted& wanted)
{
    return std::find(std::begin(items), std::end(items), wanted) != std::end(items);
}

template <typename T>
void addUnique(std::vector<T>& items, const std::type_identity_t<T>& item)
{
    if (!contains(items, item)) {
        items.push_back(item);
    }
}

} // namespace accelscope
