#include "run/rig.hpp"

namespace onegpu::app {

Rig::Rig(const Device& device, const Operation& operation, Program program,
         std::function<void(CommandList&)> execute)
    : device_(device),
      program_(std::move(program)),
      execute_(std::move(execute)),
      output_(operation.output().name) {
  for (const Tensor& tensor : tensors_of(operation)) {
    const DeviceTensor& held = tensors_.try_emplace(tensor.name, device, tensor).first->second;
    slices_.emplace(tensor.name, held.slice());
  }
}

const Array* Rig::input(const std::string& name) const {
  const auto found = inputs_->find(name);
  return found == inputs_->end() ? nullptr : &found->second;
}

void Rig::record(CommandList& commands) const {
  std::optional<Scratch> scratch;
  if (scratch_) {
    const BufferSlice slice = scratch_->slice();
    scratch = Scratch{slice.buffer, slice.byte_offset / sizeof(float), call_.scratch};
  }
  call_.record(commands, slices_, scratch);
}

void Rig::launch(const std::vector<const DeviceTensor*>& renewed) {
  CommandList poisoning = device_.commands();
  for (const DeviceTensor* held : renewed) held->poison_all(poisoning);
  execute_(poisoning);
  for (const DeviceTensor* held : renewed) {
    if (const Array* data = input(held->tensor().name)) held->write(*data);
  }
  CommandList commands = device_.commands();
  record(commands);
  execute_(commands);
}

Array Rig::run(const Operation& operation, const Arrays& inputs) {
  inputs_ = &inputs;
  call_ = program_(operation);
  if (call_.scratch != (scratch_ ? scratch_->tensor().layout.size() : 0)) {
    scratch_.reset();
    if (call_.scratch != 0) {
      scratch_.emplace(
          device_,
          Tensor{"scratch", Element::f32, {call_.scratch}, Layout::dense(call_.scratch, 0)});
    }
  }
  std::vector<const DeviceTensor*> all;
  for (const auto& [name, held] : tensors_) all.push_back(&held);
  if (scratch_) all.push_back(&*scratch_);
  launch(all);
  return tensors_.at(output_).read();
}

std::optional<Array> Rig::rerun(const Array& earlier) {
  // The scratch keeps what the last run left in it, as it does between timed calls.
  DeviceTensor& output = tensors_.at(output_);
  launch({&output});
  if (output.holds(earlier)) return {};
  return output.read();
}

std::vector<std::string> Rig::stray_writes() {
  std::vector<std::string> lines;
  const auto note = [&](DeviceTensor& held) {
    if (const auto damage = held.take_damage()) lines.push_back(*damage);
  };
  for (auto& [name, held] : tensors_) {
    if (name != output_) held.check_unchanged(input(name));
    note(held);
  }
  if (scratch_) {
    scratch_->check_guards();
    note(*scratch_);
  }
  return lines;
}

}  // namespace onegpu::app
