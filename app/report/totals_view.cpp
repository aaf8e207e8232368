#include "report/totals_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "model/layers.hpp"
#include "model/text.hpp"
#include "report/model_totals.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string size_text(double bytes) {
  return bytes >= 0x1p30 ? figure(bytes / 0x1p30) + " GiB" : figure(bytes / 0x1p20) + " MiB";
}

/// Of a merged case, whose name lists its layers, as many of them as there is room for.
std::string short_name(std::string_view names) {
  constexpr std::size_t most = 56;
  constexpr std::string_view joint = " + ";
  if (names.size() <= most) return std::string(names);
  const std::size_t end = std::min(names.rfind(joint, most), names.size());
  const std::size_t cut = end < names.size() ? end : std::min(names.find(joint), names.size());
  return shortened(names.substr(0, cut), most) + (cut < names.size() ? " + ..." : "");
}

std::string cache_text(const ModelTotal& total) {
  return total.cold_method ? "cold, by " + *total.cold_method : "hot";
}

std::string left_out_text(const ModelTotal& total) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> parts;
  if (total.partial) parts.emplace_back("any layers outside this part of the run");
  for (std::size_t i = 0; i < std::min(total.left_out.size(), most_shown); ++i) {
    const LeftOut& layer = total.left_out[i];
    parts.push_back(fmt::format("{} ({})", short_name(layer.name), count_of(layer.count, "call")));
  }
  if (total.left_out.size() > most_shown) {
    parts.push_back(fmt::format("and {} more", total.left_out.size() - most_shown));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string fit_text(const ModelMemory& memory) {
  return fmt::format("{} in the device's {}", *memory.fits ? "fit" : "do not fit",
                     size_text(static_cast<double>(*memory.device_bytes)));
}

std::string first_line(const ModelTotal& total) {
  std::string line = fmt::format("Model total ({}): {} for {}", total.model.label(),
                                 duration(total.time_us), count_of(total.calls, "call"));
  if (total.untimed_cases > 0) {
    line += fmt::format(", not counting {} with no time", count_of(total.untimed_cases, "case"));
  }
  return line + (total.cold_method ? ", with cold caches, by " + *total.cold_method
                                   : ", with hot caches, which flatter it");
}

void add_costliest(const ModelTotal& total, std::vector<std::string>& lines) {
  constexpr std::size_t most_shown = 5;
  std::vector<const Layer*> timed;
  for (const Layer& layer : total.model.layers) {
    if (has_speed(*layer.result)) timed.push_back(&layer);
  }
  if (timed.size() < 2) return;
  // Equal times keep the order of the report.
  std::ranges::sort(timed, {},
                    [](const Layer* layer) { return std::pair(-time_of(*layer), layer); });
  timed.resize(std::min(timed.size(), most_shown));
  lines.emplace_back("Its costliest layers:");
  for (const Layer* layer : timed) {
    const std::string& name = layer->use.name;
    lines.push_back(fmt::format("  {}, {} for {}: {}{}", percent(time_of(*layer) / total.time_us),
                                duration(time_of(*layer)), count_of(layer->use.count, "call"),
                                name.empty() ? "" : short_name(name) + ", ", layer->result->id));
  }
}

void add_conclusions(const ModelTotal& total, std::vector<std::string>& lines) {
  if (total.roles.size() > 1) {
    std::vector<std::string> parts;
    for (const RoleShare& role : total.roles)
      parts.push_back(role.name + ' ' + percent(role.share));
    lines.push_back(fmt::format("By kind of layer: {}.", fmt::join(parts, ", ")));
  }
  const bool is_from_a_file = is_tagged_model(total.model.layers.front().use);
  if (total.partial || !total.left_out.empty()) {
    lines.push_back(
        fmt::format("Left out: {}{}.", left_out_text(total),
                    is_from_a_file ? "; also norms, and all else that has no product" : ""));
  } else if (is_from_a_file) {
    lines.emplace_back("Left out: norms, and all else that has no product.");
  }
  if (total.covered_share) {
    lines.push_back(fmt::format("The total covers {} of the time that its file records.",
                                percent(*total.covered_share)));
  }
  if (const auto& memory = total.memory) {
    lines.push_back(fmt::format("These layers' weights take {} and their cache {}{}.",
                                size_text(memory->weight_bytes), size_text(memory->cache_bytes),
                                memory->fits ? ", which " + fit_text(*memory) : ""));
  }
  if (total.tokens_per_second) {
    lines.push_back(fmt::format("At most {} tokens a second.", figure(*total.tokens_per_second)));
  }
}

struct Contender {
  std::string title;
  ModelTotal total;
};

/// Models' files stand together by their tags, so that two quantisations do. A suite stands alone.
std::string step_of(const Model& model) {
  std::vector<std::string> words = model.tags;
  if (std::erase(words, "model") == 0 && !model.suite.empty()) {
    words.insert(words.begin(), model.suite);
  }
  return words.empty() ? "total" : fmt::to_string(fmt::join(words, ", "));
}

/// No other two totals may be divided.
bool timed_alike(const ModelTotal& one, const ModelTotal& other) {
  return one.cold_method == other.cold_method && one.left_out == other.left_out &&
         one.calls == other.calls && one.partial == other.partial;
}

Table table_of(const std::string& step, const std::vector<Contender>& contenders) {
  Table table{.columns = {{step}}};
  for (const Contender& contender : contenders) table.columns.push_back({contender.title});
  const auto add_row = [&](const std::string& title, const auto& text_of) {
    std::vector<Cell> row{{title}};
    for (const Contender& contender : contenders) row.push_back({text_of(contender.total)});
    const auto has_text = [](const Cell& cell) { return !cell.text.empty(); };
    if (std::ranges::count_if(row, has_text) > 1) table.rows.push_back(std::move(row));
  };
  const ModelTotal& first = contenders.front().total;
  add_row("time", [](const ModelTotal& t) { return duration(t.time_us); });
  add_row("speed against the first", [&](const ModelTotal& t) -> std::string {
    if (&t == &first) return "";
    return timed_alike(t, first) ? figure(first.time_us / t.time_us) + 'x' : "not timed alike";
  });
  add_row("tokens a second, at most", [](const ModelTotal& t) {
    return t.tokens_per_second ? figure(*t.tokens_per_second) : "";
  });
  std::vector<std::string> roles;
  for (const Contender& contender : contenders) {
    for (const RoleShare& role : contender.total.roles) {
      if (std::ranges::count(roles, role.name) == 0) roles.push_back(role.name);
    }
  }
  for (const std::string& name : roles) {
    add_row(name, [&](const ModelTotal& t) {
      const auto role = std::ranges::find(t.roles, name, &RoleShare::name);
      return role == t.roles.end() ? "" : percent(role->share) + ", " + duration(role->time_us);
    });
  }
  add_row("weights and cache", [](const ModelTotal& t) -> std::string {
    if (!t.memory) return "";
    return size_text(t.memory->weight_bytes) + " and " + size_text(t.memory->cache_bytes) +
           (t.memory->fits ? ", which " + fit_text(*t.memory) : "");
  });
  add_row("share of the recorded time",
          [](const ModelTotal& t) { return t.covered_share ? percent(*t.covered_share) : ""; });
  add_row("caches", cache_text);
  add_row("left out", left_out_text);
  return table;
}

}  // namespace

std::vector<std::string> total_lines(const Report& report) {
  std::vector<std::string> lines;
  for (const ModelTotal& total : model_totals(report)) {
    lines.push_back(first_line(total));
    add_costliest(total, lines);
    add_conclusions(total, lines);
  }
  return lines;
}

std::vector<Table> totals_side_by_side(std::span<const TitledReport> reports) {
  std::vector<std::string> steps;
  std::map<std::string, std::vector<Contender>> contenders;
  for (const auto& [title, report] : reports) {
    for (ModelTotal& total : model_totals(*report)) {
      const std::string step = step_of(total.model);
      if (!contenders.contains(step)) steps.push_back(step);
      const std::string model = Model{total.model.suite, {}, total.model.how}.label();
      contenders[step].push_back({title.empty() ? model : title + ": " + model, std::move(total)});
    }
  }
  std::vector<Table> tables;
  for (const std::string& step : steps) tables.push_back(table_of(step, contenders[step]));
  return tables;
}

}  // namespace onegpu::app
