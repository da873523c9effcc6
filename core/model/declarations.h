#pragma once

#include "core/base/collections.h"
#include "core/model/descriptor.h"
#include "core/model/result.h"

// Small helpers for making a Descriptor, and results that agree with it.
namespace accelscope {

template <typename Item>
[[nodiscard]] std::vector<Item> concatenated(std::initializer_list<std::vector<Item>> parts)
{
    std::vector<Item> all;
    for (const std::vector<Item>& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

/// Of parameters, choices, metrics, tables or anything else with a `name`.
template <typename Item>
[[nodiscard]] std::vector<std::string> declaredNames(const std::vector<Item>& items)
{
    return mapped<std::string>(items, &Item::name);
}

/// The table of that name, with its declared columns and no rows.
[[nodiscard]] inline Table declaredTable(const Descriptor& descriptor, std::string_view name)
{
    return {std::string(name), declaredNames(descriptor.findTable(name)->columns)};
}

} // namespace accelscope
