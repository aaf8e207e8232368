add_library(onegpu_survey STATIC
  checks.cpp examiner.cpp findings.cpp survey.cpp survey_file.cpp)
target_link_libraries(onegpu_survey PUBLIC onegpu_calibrate onegpu_session)
