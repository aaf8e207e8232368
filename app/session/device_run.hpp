// One run of a workload on one device, from opening it to the reports.
#pragma once

#include <optional>
#include <set>

#include "files/claims.hpp"
#include "onegpu/device.hpp"
#include "session/resume.hpp"
#include "session/session_options.hpp"
#include "session/verdict.hpp"
#include "suite/workload.hpp"

namespace onegpu::app {

struct DeviceRun {
  DeviceOptions device;
  OutputPaths outputs;
  std::optional<Report> baseline;
  std::optional<EarlierRun> earlier;          ///< To resume.
  std::string rerun_flags;                    ///< For the end of each result's command.
  std::optional<std::string> stored_profile;  ///< Its digest, if the device was given it.
};

/// True also for an empty shard, whose report must name the device to be merged.
bool needs_device(const Workload& workload);

/// Of the cases that need a device.
std::set<Api> apis_of(const Workload& workload);

/// Fills `report` and writes it. Throws NoDevice and InputError, but only before a case has run.
ExitCode run_on_device(Workload workload, const DeviceRun& run, const SessionOptions& options,
                       Claims& claims, Report report);

/// The same with no device: the cases are listed.
ExitCode list_cases(Workload workload, const SessionOptions& options, Report report);

}  // namespace onegpu::app
