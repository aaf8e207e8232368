// The cases of a report, to be run again.
#pragma once

#include <span>

#include "suite/loader.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {

/// One result, as keys with the problem's fields among them. Keys of its outcome are ignored.
void read_reported_case(const Settings& result, const Place& place, Loader& loader);

void read_json_result(const Node& node, Loader& loader);
void read_json_report(std::span<const Member> report, Loader& loader);

}  // namespace onegpu::app
