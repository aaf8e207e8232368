// The combinations of a shader's parameters, each of which is a case.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "shader/manifest.hpp"
#include "suite/workload.hpp"

namespace onegpu::app {

using Defines = std::map<std::string, std::string>;

/// Whether the manifest's expressions are about the case's operation, and not another.
/// Throws InputError for a name that no operation has.
bool is_for_operation(const Manifest& manifest, const Case& the_case);

/// Of the manifest's parameters and the case's defines, which override them. The last parameter
/// changes fastest. Throws InputError.
std::vector<Defines> combinations(const Manifest& manifest, const Case& the_case);

/// Puts a case for each combination in the place of each that has a shader. Throws InputError.
void expand_parameters(Workload& workload);

}  // namespace onegpu::app
