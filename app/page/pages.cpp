// A page is the files of web/ around its data as JSON, which its scripts draw.
#include "page/pages.hpp"

#include <fmt/format.h>

#include <string_view>

#include "gate/history_view.hpp"
#include "page/overview_view.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view markup =
#include "page_markup.inc"
    ;
constexpr std::string_view style =
#include "page_style.inc"
    ;
constexpr std::string_view common_script =
#include "common_script.inc"
    ;
constexpr std::string_view devices_script =
#include "devices_script.inc"
    ;
constexpr std::string_view history_script =
#include "history_script.inc"
    ;

std::string page(std::string_view title, std::string_view script, std::string_view json) {
  // With no "<", no text of a user's can end the element that holds the data.
  std::string data;
  for (const char c : json) data.append(c == '<' ? "\\u003c" : std::string_view(&c, 1));
  return fmt::format(fmt::runtime(markup), fmt::arg("title", title), fmt::arg("style", style),
                     fmt::arg("common_script", common_script), fmt::arg("script", script),
                     fmt::arg("data", data));
}

}  // namespace

std::string to_html(const Overview& overview, std::string_view title) {
  return page(title, devices_script, to_page_data(overview));
}

std::string to_html(const History& history) {
  return page("history", history_script, to_json(history));
}

}  // namespace onegpu::app
