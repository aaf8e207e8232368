// A job is one run of one problem on given data, as another program is asked for it.
// docs/your-kernel.md gives the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/case.hpp"
#include "model/result.hpp"
#include "ops/operation.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {

/// Writes the inputs into `root / folder`, and returns the job, whose paths start with `folder`.
/// What an earlier program left there is removed. Throws WriteError.
Json write_job(const Case& the_case, const Operation& operation, const Arrays& inputs,
               const std::filesystem::path& root, const std::filesystem::path& folder);

/// Beside a job's output, a program that was given a folder of jobs may leave its answer.
std::filesystem::path answer_file(const std::filesystem::path& output);

/// A timed call whose output the program kept.
struct KeptCall {
  /// Element i of each of these inputs was then the job's element i + shift, around the end.
  std::map<std::string, std::uint64_t> shifts;
  std::filesystem::path output;
};

/// What a program says of a job that it has done.
struct Answer {
  std::string message;
  std::string variant;           ///< What it ran.
  std::optional<Timing> timing;  ///< If it gave samples.
  std::vector<KeptCall> kept_calls;
  std::vector<std::string> damaged;  ///< The inputs that its kernel wrote to.
  std::string timed_without;         ///< The steps of the problem that its time lacks.
};

/// Adds it to a result that has its status.
void record(const Answer& answer, Result& result);

/// Throws Unsupported if the program declines, and Error if it failed or the text is no answer.
Answer parse_answer(std::string_view text);

/// Throws Error unless the program left a plain file there. Opening a FIFO could wait for ever.
void require_plain_file(const std::filesystem::path& file);

/// Throws Error if the file is missing, or is not the operation's output.
Array read_output(const Operation& operation, const std::filesystem::path& file);

}  // namespace onegpu::app
