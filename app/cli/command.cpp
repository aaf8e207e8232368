#include "cli/command.hpp"

#include "model/values.hpp"
#include "suite/source.hpp"

namespace onegpu::app {

bool Arguments::has(std::string_view name) const { return given.contains(name); }

std::string Arguments::value(std::string_view name) const {
  return has(name) ? given.find(name)->second.back() : "";
}

std::vector<std::string> Arguments::values(std::string_view name) const {
  return has(name) ? given.find(name)->second : std::vector<std::string>{};
}

bool Arguments::is_on(std::string_view switch_name) const {
  return has(switch_name) && parse_at({value(switch_name)}, switch_name, parse_switch);
}

}  // namespace onegpu::app
