#include "suite/guests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>
#include <vector>

#include "model/guest.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

std::string last_parts(const fs::path& path, std::size_t count) {
  const std::vector<fs::path> parts(path.begin(), path.end());
  fs::path tail;
  for (std::size_t i = parts.size() - std::min(count, parts.size()); i < parts.size(); ++i) {
    tail /= parts[i];
  }
  return tail.generic_string();
}

/// The fewest last parts of the paths in which they all differ.
std::size_t parts_that_differ(const std::set<fs::path>& paths) {
  for (std::size_t count = 1;; ++count) {
    std::set<std::string> tails;
    for (const fs::path& path : paths) tails.insert(last_parts(path, count));
    if (tails.size() == paths.size()) return count;
  }
}

fs::path shader_path(const Case& the_case) {
  return fs::absolute(producer_file(the_case)).lexically_normal();
}

/// Our case of the same problem. The files that a case writes are the guest's.
Entry host_of(Entry entry) {
  Case& ours = entry.the_case;
  ours.producer = OurKernel();
  ours.alias = ours.save = ours.error_map = "";
  ours.defines.clear();
  return entry;
}

/// A second command with the name of an earlier one gets a number.
std::vector<std::string> aliases_for(std::span<const std::string> commands) {
  std::vector<std::string> aliases;
  std::map<std::string, int> uses;
  for (const std::string& command : commands) {
    const std::string name = name_of_command(command);
    const int use = ++uses[name];
    aliases.push_back(use == 1 ? "" : fmt::format("{}-{}", name, use));
  }
  return aliases;
}

}  // namespace

void tell_shaders_apart(Workload& workload) {
  const auto needs_name = [](const Case& c) { return c.by<GuestShader>() && c.alias.empty(); };
  std::map<fs::path, std::set<fs::path>> paths_by_name;
  for (const Entry& entry : workload) {
    if (!needs_name(entry.the_case)) continue;
    const fs::path path = shader_path(entry.the_case);
    paths_by_name[path.filename()].insert(path);
  }
  for (Entry& entry : workload) {
    if (!needs_name(entry.the_case)) continue;
    const fs::path path = shader_path(entry.the_case);
    const std::size_t parts = parts_that_differ(paths_by_name.at(path.filename()));
    if (parts > 1) entry.the_case.alias = last_parts(path, parts);
  }
}

void add_cases_beside_shaders(Workload& workload) {
  const auto has_shader = [](const Entry& entry) {
    return entry.the_case.by<GuestShader>() != nullptr;
  };
  if (std::ranges::none_of(workload, has_shader)) return;
  std::unordered_set<std::string> ids;
  for (const Entry& entry : workload) {
    if (!has_shader(entry)) ids.insert(entry_id(entry));
  }
  Workload all;
  for (Entry& entry : workload) {
    if (has_shader(entry)) {
      Entry ours = host_of(entry);
      if (ids.insert(entry_id(ours)).second) all.push_back(std::move(ours));
      entry.the_case.variant.clear();
      if (!ids.insert(entry_id(entry)).second) continue;
    }
    all.push_back(std::move(entry));
  }
  workload = std::move(all);
}

void add_backends(Workload& workload, std::span<const std::string> commands,
                  const std::string& alias) {
  if (commands.empty()) return;
  std::vector<std::string> aliases = aliases_for(commands);
  if (!alias.empty()) {
    if (commands.size() > 1) throw InputError("--alias can name only one back end");
    aliases.front() = alias;
  }
  std::unordered_set<std::string> ids;
  Workload all;
  for (const Entry& entry : workload) {
    const bool is_ours = !entry.refusal && !is_guest(entry.the_case);
    if (is_ours && entry.the_case.by<OutputFile>()) {
      throw InputError(entry.locate("--candidate runs nothing, so it cannot go with --backend"));
    }
    all.push_back(is_ours ? host_of(entry) : entry);
    for (std::size_t i = 0; is_ours && i < commands.size(); ++i) {
      Entry guest = entry;
      guest.the_case.producer = GuestProgram{commands[i]};
      guest.the_case.alias = aliases[i];
      guest.the_case.variant.clear();
      if (ids.insert(entry_id(guest)).second) all.push_back(std::move(guest));
    }
  }
  workload = std::move(all);
}

void make_backends_peers(Workload& workload) {
  for (Entry& entry : workload) {
    Case& the_case = entry.the_case;
    if (!the_case.by<GuestProgram>()) continue;
    the_case.peer = true;
    // A vendor's library may choose Winograd or FFT.
    if (std::holds_alternative<ConvProblem>(the_case.problem)) the_case.bound = Bound::normwise;
  }
}

void keep_only_guests(Workload& workload) {
  if (std::ranges::none_of(workload, [](const Entry& entry) { return is_guest(entry.the_case); })) {
    throw InputError("--alone needs a --shader or a --backend");
  }
  // A row that cannot run stays, since a model's total must say what it lacks.
  std::erase_if(workload,
                [](const Entry& entry) { return !entry.refusal && !is_guest(entry.the_case); });
}

}  // namespace onegpu::app
