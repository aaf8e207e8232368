#include "run/device_subject.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "onegpu/detail/rounding.hpp"
#include "onegpu/error.hpp"
#include "ops/random.hpp"
#include "run/memory.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint64_t most_spoilt_words = 128;
/// Odd, so that it meets every field of a structure.
constexpr std::uint64_t spoiling_step = 7;
/// Large and finite as an f32, as two f16 and as two bf16, since a kernel could look for NaN.
constexpr std::uint32_t spoilt_word = 0x75a575a5;

}  // namespace

DeviceSubject::DeviceSubject(const Accelerator& device, const Computation& computation,
                             Program program, std::function<void(Commands&)> execute, bool guarded)
    : device_(device),
      program_(std::move(program)),
      execute_(std::move(execute)),
      guarded_(guarded),
      output_(computation.output().name),
      feedback_(std::abs(computation.feedback())),
      cold_(cold_inputs(computation)) {
  for (const Tensor& tensor : tensors_of(computation)) {
    const DeviceTensor& held =
        tensors_.try_emplace(tensor.name, device, tensor, guarded).first->second;
    slices_.emplace(tensor.name, held.slice());
  }
}

const Array* DeviceSubject::input(const std::string& name) const {
  const auto found = inputs_->find(name);
  return found == inputs_->end() ? nullptr : &found->second;
}

void DeviceSubject::execute(const std::function<void(Commands&)>& record) const {
  const std::shared_ptr<Commands> commands = device_.commands();
  record(*commands);
  execute_(*commands);
}

void DeviceSubject::record(Commands& commands) const { record_on(slices_, commands); }

void DeviceSubject::record_on(const Slices& slices, Commands& commands) const {
  call_.record(commands, slices, scratch_ ? std::optional(scratch_->slice()) : std::nullopt);
}

void DeviceSubject::call() {
  execute([this](Commands& commands) { record(commands); });
}

void DeviceSubject::resize(std::optional<DeviceTensor>& memory, const std::string& name,
                           std::uint64_t words) {
  if (words == (memory ? memory->tensor().layout.size() : 0)) return;
  memory.reset();
  if (words > 0)
    memory.emplace(device_, Tensor{name, DType::f32, {words}, Layout::dense(words, 0)}, guarded_);
}

void DeviceSubject::renew(const std::vector<const DeviceTensor*>& tensors) const {
  execute([&](Commands& commands) {
    for (const DeviceTensor* held : tensors) held->poison_all(commands);
  });
  for (const DeviceTensor* held : tensors) {
    if (const Array* data = input(held->tensor().name)) held->write(*data);
  }
}

Array DeviceSubject::run(const Operation& operation, const Arrays& inputs) {
  call_ = program_(operation);
  resize(scratch_, "scratch", call_.scratch);
  resize(prepared_, "prepared", divide_up(call_.prepared_bytes, sizeof(float)));
  if (scratch_) execute([this](Commands& commands) { scratch_->poison_all(commands); });
  replace_inputs(inputs);
  call();
  return tensors_.at(output_).read();
}

std::optional<Array> DeviceSubject::rerun(const Array& earlier) {
  // The scratch keeps what the last run left in it, as it does between timed calls.
  renew({&tensors_.at(output_)});
  call();
  return output_unless(earlier);
}

std::optional<Array> DeviceSubject::output_unless(const Array& earlier) {
  DeviceTensor& output = tensors_.at(output_);
  if (output.holds(earlier)) return {};
  return output.read();
}

void DeviceSubject::plant(std::span<const Planted> values) {
  for (const Planted& value : values) tensors_.at(output_).set_bits(value.index, value.bits);
}

void DeviceSubject::replace_output(const Array& values) { tensors_.at(output_).write(values); }

void DeviceSubject::replace_inputs(const Arrays& inputs) {
  inputs_ = &inputs;
  std::vector<const DeviceTensor*> all;
  for (const auto& [name, held] : tensors_) all.push_back(&held);
  if (prepared_) all.push_back(&*prepared_);
  renew(all);
  if (prepared_) slices_.insert_or_assign("prepared", prepared_->slice());
  if (!call_.record_preparation) return;
  execute([this](Commands& commands) { call_.record_preparation(commands, slices_); });
}

void DeviceSubject::spoil_scratch(Spoiling how, std::uint64_t key) {
  if (!scratch_) return;
  // A mark which says that the rest is valid would be at one end, and is better left alone.
  const std::uint64_t margin = std::min<std::uint64_t>(call_.scratch / 4, 16);
  if (how == Spoiling::few) {
    for (std::uint64_t i = 0; i < std::min(divide_up(call_.scratch, 8), most_spoilt_words); ++i) {
      scratch_->set_bits(margin + random_bits(key, i) % (call_.scratch - 2 * margin), spoilt_word);
    }
    return;
  }
  Array words = scratch_->read();
  for (auto i = margin + key % spoiling_step; i < call_.scratch - margin; i += spoiling_step) {
    words.set_bits(i, spoilt_word);
  }
  scratch_->write(words);
}

std::vector<std::string> DeviceSubject::stray_writes() {
  std::vector<std::string> lines;
  const auto note = [&](DeviceTensor& held) {
    if (const auto damage = held.take_damage()) lines.push_back(*damage);
  };
  for (auto& [name, held] : tensors_) {
    if (name != output_) held.check_unchanged(input(name));
    note(held);
  }
  for (std::optional<DeviceTensor>* memory : {&scratch_, &prepared_}) {
    if (!*memory) continue;
    (*memory)->check_guards();
    note(**memory);
  }
  return lines;
}

std::vector<RecordCall> DeviceSubject::calls_on_copies(std::uint32_t count) const {
  std::vector<const DeviceTensor*> originals;
  for (const std::string& name : cold_.names) originals.push_back(&tensors_.at(name));
  if (prepared_) originals.push_back(&*prepared_);
  double bytes = 0;
  for (const DeviceTensor* original : originals) bytes += guarded_bytes(original->tensor());
  const auto copies = static_cast<std::size_t>(
      std::min<double>(count, room_for_copies(device_.info()) / std::max(bytes, 1.0)));
  std::vector<RecordCall> calls;
  execute([&](Commands& copying) {
    try {
      while (calls.size() < copies) {
        Slices slices = slices_;
        for (const DeviceTensor* original : originals) {
          const DeviceTensor copy(device_, original->tensor(), guarded_);
          original->copy_to(copying, copy);
          slices.at(copy.tensor().name) = copy.slice();
        }
        calls.emplace_back([this, slices](Commands& commands) { record_on(slices, commands); });
      }
    } catch (const OutOfMemory&) {
      return;  // With fewer copies a round is shorter, and as cold.
    }
  });
  return calls;
}

TimedWork DeviceSubject::timed_calls() const {
  TimedWork work{[this](Commands& commands) { record(commands); }, execute_};
  if (call_.restoration) work.restore = call_.restoration();
  if (work.restore) work.most_calls = 1;
  work.copies = WeightCopies{cold_.bytes_read,
                             [this](std::uint32_t count) { return calls_on_copies(count); }};
  if (feedback_ <= 1) return work;
  // The output would grow until the product is lost in it, and then a call could do nothing.
  const DeviceTensor& output = tensors_.at(output_);
  const DeviceTensor original(device_, output.tensor(), guarded_);
  renew({&original});
  work.restore = [original, &output, the_rest = work.restore](Commands& commands) {
    if (the_rest) the_rest(commands);
    original.copy_to(commands, output);
  };
  const double spare_bits = traits(output.tensor().element).precision - 4;
  work.most_calls = static_cast<std::uint32_t>(
      std::clamp<double>(spare_bits / std::log2(feedback_), 1, work.most_calls));
  return work;
}

std::optional<TimedWork> DeviceSubject::timed_preparation() const {
  if (!prepared_) return {};
  return TimedWork{[this](Commands& commands) { call_.record_preparation(commands, slices_); },
                   execute_};
}

}  // namespace onegpu::app
