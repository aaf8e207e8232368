// A program on a device, with guarded buffers for an operation's tensors and its scratch.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "run/device_tensor.hpp"
#include "run/program.hpp"
#include "verify/subject.hpp"

namespace onegpu::app {

class Rig final : public Subject {
 public:
  /// `execute` submits a list and waits for it.
  Rig(const Device& device, const Operation& operation, Program program,
      std::function<void(CommandList&)> execute);

  Array run(const Operation& operation, const Arrays& inputs) override;
  std::optional<Array> rerun(const Array& earlier) override;
  std::vector<std::string> stray_writes() override;

  /// Records the call of the last run, on its data.
  void record(CommandList& commands) const;

 private:
  [[nodiscard]] const Array* input(const std::string& name) const;
  /// Poisons the tensors, gives those that are read their data, and runs the call.
  void launch(const std::vector<const DeviceTensor*>& renewed);

  const Device& device_;
  Program program_;
  std::function<void(CommandList&)> execute_;
  std::map<std::string, DeviceTensor> tensors_;
  Slices slices_;
  std::string output_;
  std::optional<DeviceTensor> scratch_;
  Call call_;
  const Arrays* inputs_ = nullptr;
};

}  // namespace onegpu::app
