// The process that does a run's work on the device.
#pragma once

#include <string>
#include <string_view>

namespace onegpu::app {

/// The first argument of this program as a worker. The second is its socket.
inline constexpr std::string_view worker_argument = "--worker";

/// The stage in which a worker times that variant for a calibration.
inline std::string timing_stage(const std::string& variant) { return "timing " + variant; }

/// Answers the requests that come over the socket, until it is closed.
void serve_as_worker(int socket);

}  // namespace onegpu::app
