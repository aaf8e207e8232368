#include "gate/outputs.hpp"

#include "gate/comparison_view.hpp"
#include "report/formats.hpp"
#include "report/json.hpp"

namespace onegpu::app {

void write_outputs(const Comparison& comparison, const OutputPaths& paths) {
  write_outputs({{paths.json, [&] { return to_json(comparison); }},
                 {paths.csv, [&] { return to_csv(comparison); }},
                 {paths.junit, [&] { return to_junit(comparison); }},
                 {paths.markdown, [&] { return to_markdown(to_document(comparison)); }}});
}

void write_outputs(const Report& report, const OutputPaths& paths, const Comparison* comparison) {
  if (comparison == nullptr) return write_outputs(report, paths);
  const auto markdown = [&] {
    return to_markdown(to_document(*comparison)) + '\n' + to_markdown(to_document(report));
  };
  write_outputs({{paths.json, [&] { return to_json(report, to_json(*comparison)); }},
                 {paths.csv, [&] { return to_csv(report); }},
                 {paths.junit, [&] { return to_junit(report, *comparison); }},
                 {paths.benchmark_json, [&] { return to_benchmark_json(report); }},
                 {paths.markdown, markdown}});
}

}  // namespace onegpu::app
