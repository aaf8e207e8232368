// onegpu-ggml: a back end of onegpu-bench that runs its jobs on a device of ggml's.
#include <fmt/format.h>
#include <ggml-cpp.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <string>
#include <thread>

#include "ggml/run_job.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

std::string device_list() {
  std::string lines;
  for (std::size_t i = 0; i < ggml_backend_dev_count(); ++i) {
    ggml_backend_dev_t device = ggml_backend_dev_get(i);
    lines += fmt::format("{}: {}\n", ggml_backend_dev_name(device),
                         ggml_backend_dev_description(device));
  }
  return lines;
}

/// Null if there is no such device.
ggml_backend_ptr open_backend(const std::string& name, int threads) {
  ggml_backend_ptr backend(name.empty() ? ggml_backend_init_best()
                                        : ggml_backend_init_by_name(name.c_str(), nullptr));
  if (!backend) return backend;
  ggml_backend_reg_t kind = ggml_backend_dev_backend_reg(ggml_backend_get_device(backend.get()));
  if (void* set_threads = ggml_backend_reg_get_proc_address(kind, "ggml_backend_set_n_threads")) {
    reinterpret_cast<ggml_backend_set_n_threads_t>(set_threads)(backend.get(), threads);
  }
  return backend;
}

Json answer(ggml_backend_t backend, GpuClock& clock, const std::string& line) {
  try {
    return run_job(backend, clock, Job(Json::parse(line)));
  } catch (const Unsupported& reason) {
    return {{"status", "unsupported"}, {"message", reason.what()}};
  } catch (const std::exception& error) {
    return {{"status", "error"}, {"message", error.what()}};
  }
}

int serve(int argc, char** argv) {
  CLI::App parser("Runs jobs on ggml, as in: onegpu-bench run quantised --backend onegpu-ggml",
                  "onegpu-ggml");
  std::string device;
  int threads = static_cast<int>(std::thread::hardware_concurrency());
  bool lists = false;
  parser.add_option("--device", device, "As in Vulkan0 or CPU (default: the first GPU, else CPU)");
  parser.add_option("--threads", threads, "For the CPU (default: all)")->check(CLI::PositiveNumber);
  parser.add_flag("--list", lists, "Print ggml's devices");
  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? 0 : 2;
  }

  ggml_backend_load_all();
  if (lists) {
    std::cout << device_list();
    return 0;
  }
  const ggml_backend_ptr backend = open_backend(device, threads);
  if (!backend) {
    std::cerr << fmt::format("onegpu-ggml: ggml has no device '{}'. It has:\n{}", device,
                             device_list());
    return 2;
  }
  GpuClock clock(backend.get());
  for (std::string line; std::getline(std::cin, line);) {
    const Json reply = answer(backend.get(), clock, line);
    std::cout << reply.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
  }
  return 0;
}

}  // namespace
}  // namespace onegpu::app::ggml

int main(int argc, char** argv) { return onegpu::app::ggml::serve(argc, argv); }
