// Our own formats: suites and earlier reports, in YAML or JSON.
#pragma once

#include <functional>
#include <span>

#include "suite/loader.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {

/// Reads an entry that another tool wrote. False if the entry is none of its own.
using ForeignEntryReader = std::function<bool(std::span<const Member>, const Place&, Loader&)>;

void read_yaml(InputFile& file, Loader& loader, const ForeignEntryReader& read_foreign = {});
/// A report is read result by result, and so may be of any size.
void read_json(InputFile& file, Loader& loader, const ForeignEntryReader& read_foreign = {});

}  // namespace onegpu::app
