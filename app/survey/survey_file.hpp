// A survey as people send it: a report with one more key, and nothing that tells whose it is.
#pragma once

#include <string>

#include "survey/findings.hpp"

namespace onegpu::app {

/// With its notes, its failures and then its speeds first, and no path in any text that the system
/// or a driver gave.
Report report_to_send(const SurveyFindings& findings);

/// In the format of reports/survey.schema.json.
std::string survey_text(const SurveyFindings& findings);

}  // namespace onegpu::app
