add_library(onegpu_page STATIC devices_page.cpp overview.cpp overview_view.cpp)
target_link_libraries(onegpu_page PUBLIC onegpu_gate PRIVATE nlohmann_json::nlohmann_json)

include(${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake)
onegpu_embed_text(onegpu_page page_markup web/page.html)
onegpu_embed_text(onegpu_page page_style web/style.css)
onegpu_embed_text(onegpu_page page_script
  web/elements.js web/charts.js web/speed.js web/scaling.js web/correctness.js web/main.js)
