// A history as JSON, which is also what its page draws.
#include <utility>

#include "gate/history_view.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {
namespace {

constexpr int history_schema_version = 1;

Json history_entry(const Change& change, const History& history) {
  const PastRun& first = history.runs[change.first];
  const PastRun& previous = history.runs[change.previous];
  const auto time = [&](double us) { return change.has_times() ? Json(us) : Json(); };
  return {{"kind", name(change.kind)},
          {"worse", change.is_worse()},
          {"began", first.device == previous.device ? Json(first.label) : Json()},
          {"driver", first.driver == previous.driver ? Json() : Json(first.driver)},
          {"beginning", beginning_of(change, history)},
          {"previous", change.previous},
          {"first", change.first},
          {"last", change.last},
          {"before_us", time(change.before_us)},
          {"after_us", time(change.after_us)},
          {"message", change.message},
          {"command", change.command}};
}

Json history_entry(const PastResult& failure) {
  return {
      {"status", name(failure.status)}, {"message", failure.message}, {"command", failure.command}};
}

Json history_entry(const Series& series, const History& history) {
  Json changes = Json::array();
  for (const Change& change : series.changes) changes.push_back(history_entry(change, history));
  Json times = Json::array();
  for (const double us : series.us) times.push_back(us > 0 ? Json(us) : Json());
  return {{"id", title_of(series)},
          {"name", series.name},
          {"total", series.is_total},
          {"judged", !series.gap},
          {"gap", series.gap && !series.retired ? Json(name(*series.gap)) : Json()},
          {"regressed", series.regression.has_value()},
          {"failure", series.failure ? history_entry(*series.failure) : Json()},
          {"changes", std::move(changes)},
          {"median_us", std::move(times)}};
}

Json history_entry(const PastRun& run) {
  return {{"file", run.source}, {"label", run.label},   {"started", run.started},
          {"setup", run.setup}, {"device", run.device}, {"driver", run.driver}};
}

}  // namespace

std::string to_json(const History& history) {
  Json runs = Json::array();
  for (const PastRun& run : history.runs) runs.push_back(history_entry(run));
  Json series = Json::array();
  for (const Series& one : history.series) series.push_back(history_entry(one, history));
  return by_lines({{"history_version", history_schema_version},
                   {"passed", history.passed()},
                   {"strict", history.strict},
                   {"judged_enough", history.judged_enough},
                   {"regressed", history.regressed()},
                   {"conclusion", conclusion(history)},
                   {"notes", setup_notes(history)},
                   {"setup_changes", history.changes_of(&PastRun::setup)},
                   {"runs", std::move(runs)},
                   {"series", std::move(series)}});
}

}  // namespace onegpu::app
