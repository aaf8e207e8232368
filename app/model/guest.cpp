#include "model/guest.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "model/text.hpp"

namespace onegpu::app {
namespace {

/// Less its folder, which differs from machine to machine.
std::string_view file_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

bool only_starts_another(std::string_view program) {
  constexpr std::array<std::string_view, 6> starters{"env", "exec", "sh", "bash", "node", "julia"};
  return program.starts_with("python") || std::ranges::count(starters, program) > 0;
}

}  // namespace

std::string producer_file(const Case& the_case) {
  if (const auto* shader = the_case.by<GuestShader>()) return shader->path;
  const auto* output = the_case.by<OutputFile>();
  return output == nullptr ? "" : output->path;
}

std::uint64_t draw_fresh_seed() { return std::random_device()(); }

Case with_fresh_seed(Case the_case) {
  if (is_guest(the_case) && !the_case.fresh_seed && the_case.verify != Verify::off) {
    the_case.fresh_seed = draw_fresh_seed();
  }
  return the_case;
}

std::string guest_name(const Case& the_case) {
  const std::string& alias = the_case.alias;
  if (const auto* program = the_case.by<GuestProgram>()) {
    return "backend=" + (alias.empty() ? name_of_command(program->command) : alias);
  }
  std::string name = "shader=";
  name += alias.empty() ? file_name(std::get<GuestShader>(the_case.producer).path)
                        : std::string_view(alias);
  for (const auto& [parameter, value] : the_case.defines) {
    name.append("/").append(parameter).append("=").append(value);
  }
  return name;
}

std::string name_of_command(std::string_view command) {
  for (const std::string_view word : split(command, ' ')) {
    std::string name(file_name(word));
    std::erase_if(name, [](char letter) { return letter == '\'' || letter == '"'; });
    const bool is_setting = word.starts_with('-') || word.find('=') != std::string_view::npos;
    if (!name.empty() && !is_setting && !only_starts_another(name)) return name;
  }
  return "program";
}

}  // namespace onegpu::app
