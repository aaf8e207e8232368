#include "cli/run_options.hpp"

#include <fmt/format.h>

#include "cli/case_flags.hpp"
#include "cli/device_choice.hpp"
#include "cli/report_files.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

Shard parse_shard(std::string_view text) {
  const auto parts = split(text, '/');
  if (parts.size() != 2) throw InputError(in_quotes(text) + " is not of the form I/N, as in 2/8");
  const Shard shard{detail::parse<std::uint32_t>(parts[0], 0, {}),
                    detail::parse<std::uint32_t>(parts[1], 1, {})};
  if (shard.index < 1 || shard.index > shard.count) {
    throw InputError(fmt::format("I is {}, but counts from 1 to {}", shard.index, shard.count));
  }
  return shard;
}

std::map<std::string, std::string> parse_tags(const std::vector<std::string>& texts) {
  std::map<std::string, std::string> tags;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError(fmt::format("--tag: {} is not of the form KEY=VALUE", in_quotes(text)));
    }
    if (!tags.emplace(text.substr(0, equals), text.substr(equals + 1)).second) {
      throw InputError(fmt::format("--tag: {} is given twice", in_quotes(text.substr(0, equals))));
    }
  }
  return tags;
}

}  // namespace

std::vector<Option> run_flags() {
  const std::vector<Option> flags{
      device_flag(),
      select_flag(),
      {"--shard", "I/N", "Run part I of N, of about equal cost; I counts from 1"},
      {"--dry-run", "", "List the cases as planned, without a device"},
      {"--resume", "", "With --json, keep the finished cases and run the rest"},
      {"--tuning", "FILE", "Use the kernels that the tune command chose for this device"},
      profile_flag(),
      no_stored_profile_flag(),
      {"--like-pytorch", "", "Give fast cases TF32, 16-bit outputs and channels last"},
      {"--peaks", "", "Show each result's share of peak throughput or bandwidth"},
      {"--validate", "", "Run under the Vulkan validation layer; any message is exit 3"},
      {"--quiet", "", "Show no progress"},
      {"--json", "FILE", "The full report; - is stdout, which then holds nothing else", "Reports"},
      {"--csv", "FILE", "One row per case", "Reports"},
      {"--markdown", "FILE", "For a pull request or a job summary", "Reports"},
      {"--junit", "FILE", "JUnit XML, for a CI system's test view", "Reports"},
      {"--benchmark-json", "FILE", "Google Benchmark's JSON", "Reports"},
      {"--tag", "KEY=VALUE", "Record this in the report; repeatable", "Reports", true},
      {"--baseline", "FILE", "Fail on regressions against this JSON report", "Gate"},
  };
  return joined({flags, gate_flags(), guest_flags()});
}

RunOptions run_options(const Arguments& arguments) {
  RunOptions options;
  options.globs = arguments.values("--select");
  options.tags = parse_tags(arguments.values("--tag"));
  options.outputs = output_paths(arguments);
  options.baseline = arguments.value("--baseline");
  options.gate = gate_options(arguments);
  options.guests = guest_options(arguments);
  options.tuning = arguments.value("--tuning");
  options.like_pytorch = arguments.is_on("--like-pytorch");
  options.peaks = arguments.is_on("--peaks");
  options.every_device = lower_case(trim(arguments.value("--device"))) == every_device;
  options.dry_run = arguments.is_on("--dry-run");
  options.resume = arguments.is_on("--resume");
  options.validate = arguments.is_on("--validate");
  options.quiet = arguments.is_on("--quiet");
  if (arguments.has("--shard")) {
    options.shard = parse_at({arguments.value("--shard")}, "--shard", parse_shard);
  }
  if (options.resume && !is_replaceable(options.outputs.json)) {
    throw InputError("--resume needs --json FILE, where the earlier run left its results");
  }
  if (options.resume && options.dry_run) {
    throw InputError("--dry-run would replace the report that --resume goes on from");
  }
  for (const char* flag : {"--strict", "--no-strict", "--correctness-only"}) {
    if (options.baseline.empty() && arguments.is_on(flag)) {
      throw InputError(fmt::format("{} is for the gate, which needs --baseline", flag));
    }
  }
  if (!options.guests.export_folder.empty() && !options.dry_run &&
      (!paths_of(options.outputs).empty() || !options.baseline.empty())) {
    throw InputError("--export judges nothing, so it has no report; give that with --candidates");
  }
  options.gate.subset = options.shard || !options.globs.empty();
  return options;
}

}  // namespace onegpu::app
