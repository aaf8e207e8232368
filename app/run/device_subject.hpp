// A program on a device, with guarded buffers for an operation's tensors and its working memory.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "measure/measure.hpp"
#include "ops/held_inputs.hpp"
#include "run/device_tensor.hpp"
#include "run/program.hpp"
#include "verify/subject.hpp"

namespace onegpu::app {

class DeviceSubject final : public ResidentSubject {
 public:
  /// `execute` submits a list and waits for it.
  DeviceSubject(const Accelerator& device, const Computation& computation, Program program,
                std::function<void(Commands&)> execute, bool guarded = true);

  Array run(const Operation& operation, const Arrays& inputs) override;
  std::optional<Array> rerun(const Array& earlier) override;
  std::vector<std::string> stray_writes() override;

  void call() override;
  std::optional<Array> output_unless(const Array& earlier) override;
  void plant(std::span<const Planted> values) override;
  void replace_output(const Array& values) override;
  void replace_inputs(const Arrays& inputs) override;
  [[nodiscard]] bool has_scratch() const override { return scratch_.has_value(); }
  void spoil_scratch(Spoiling how, std::uint64_t key) override;

  /// Records the call of the last run, on its data.
  void record(Commands& commands) const;
  /// That call, and what prepared its weights if anything did. They must not outlive the subject.
  [[nodiscard]] TimedWork timed_calls() const;
  [[nodiscard]] std::optional<TimedWork> timed_preparation() const;

 private:
  [[nodiscard]] const Array* input(const std::string& name) const;
  /// Makes `memory` so many 32-bit words, or nothing for 0.
  void resize(std::optional<DeviceTensor>& memory, const std::string& name, std::uint64_t words);
  /// Poisons the tensors, and gives those that are read their data.
  void renew(const std::vector<const DeviceTensor*>& tensors) const;
  void execute(const std::function<void(Commands&)>& record) const;
  void record_on(const Slices& slices, Commands& commands) const;
  [[nodiscard]] std::vector<RecordCall> calls_on_copies(std::uint32_t count) const;

  const Accelerator& device_;
  Program program_;
  std::function<void(Commands&)> execute_;
  bool guarded_;
  std::map<std::string, DeviceTensor> tensors_;
  Slices slices_;
  std::string output_;
  double feedback_;
  ColdInputs cold_;
  std::optional<DeviceTensor> scratch_, prepared_;
  Call call_;
  const Arrays* inputs_ = nullptr;
};

}  // namespace onegpu::app
