add_library(onegpu_page STATIC
  findings.cpp
  overview.cpp
  overview_data.cpp
  overview_view.cpp
  pages.cpp)
target_link_libraries(onegpu_page PUBLIC onegpu_gate PRIVATE nlohmann_json::nlohmann_json)

# A page's scripts share one scope, so each file comes after those that it uses as it loads.
include(${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake)
onegpu_embed_text(onegpu_page page_markup web/page.html)
onegpu_embed_text(onegpu_page page_style web/style.css)
onegpu_embed_text(onegpu_page common_script
  web/elements.js web/format.js web/search.js web/place.js web/view.js web/controls.js
  web/marks.js web/charts.js)
onegpu_embed_text(onegpu_page devices_script
  web/devices/data.js web/devices/filters.js web/devices/summary.js web/devices/cases.js
  web/devices/throughput.js web/devices/scaling.js web/devices/roofline.js web/devices/accuracy.js
  web/devices/digests.js web/devices/totals.js web/devices/main.js)
onegpu_embed_text(onegpu_page history_script
  web/history/timeline.js web/history/filters.js web/history/main.js)
