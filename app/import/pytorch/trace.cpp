#include "import/pytorch/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/pytorch/call.hpp"
#include "import/pytorch/gpu_kernels.hpp"
#include "import/words.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace pytorch {
namespace {

/// A map of the trace: an event, or its "args".
class Fields {
 public:
  explicit Fields(const Node* node) {
    if (node != nullptr && node->is(NodeKind::map)) members_ = node->members();
  }

  [[nodiscard]] const Node* find(std::string_view key) const {
    const Member* member = find_member(members_, key);
    return member == nullptr ? nullptr : &member->value;
  }
  [[nodiscard]] std::string text(std::string_view key) const {
    const Node* node = find(key);
    return node != nullptr && node->is(NodeKind::scalar) ? node->word().text : "";
  }
  [[nodiscard]] double time(std::string_view key) const {
    return std::strtod(text(key).c_str(), nullptr);
  }

 private:
  std::vector<Member> members_;
};

/// All the calls that are alike: of one layer, or else of one operator.
struct Tally {
  OperatorCall call;
  std::uint64_t calls = 0;
  std::uint64_t working_calls = 0;  ///< Those that did not leave their work to an inner call.
  double cpu_time = 0, gpu_time = 0;
};

/// An operator that has started and not ended.
struct OpenCall {
  std::size_t tally = 0;
  double start = 0, end = 0;
  double inner_time = 0;  ///< Of the layers and unknown operators in it.
  bool has_inner_work = false;
};

struct Thread {
  std::vector<OpenCall> open;  ///< The outermost first.
  Timeline timeline;
};

/// Autocast and vmap call a layer again, with its true types and sizes, and attention calls its
/// back end. Other calls in a layer are how it is computed, as aten::addmm_ is for aten::mv.
bool is_true_form(const OperatorCall& outer, std::string_view name, Kind kind) {
  if (outer.kind == Kind::attention) return kind == Kind::attention;
  return name == outer.name || (is_product(outer.kind) && is_product(kind) && !name.ends_with('_'));
}

class TraceReader {
 public:
  explicit TraceReader(Loader& loader) : loader_(&loader) {}

  void take(const Node& node) {
    const Fields event(&node);
    if (event.text("ph") != "X") return;
    const std::string category = lower_case(event.text("cat"));
    const auto thread = [&]() -> Thread& {
      return threads_[event.text("pid") + "/" + event.text("tid")];
    };
    const auto correlation = [&] {
      return std::strtoull(Fields(event.find("args")).text("correlation").c_str(), nullptr, 10);
    };
    if (category.empty() || category == "cpu_op" || category == "operator") {
      take_operator(event, node.place(), thread());
    } else if (category == "kernel") {
      kernels_.add_kernel(correlation(), event.text("name"), event.time("dur"));
    } else if (is_among("*runtime *_driver", category)) {
      kernels_.add_launch(correlation(), thread().timeline,
                          event.time("ts") + event.time("dur") / 2);
    }
    loader_->check_room(std::max(tallies_.size(), threads_.size()), node.place());
  }

  void finish(const Place& file) {
    for (auto& [name, thread] : threads_) {
      while (!thread.open.empty()) end_call(thread);
    }
    std::map<std::string, Tally> unowned_kernels;
    kernels_.for_each([&](const std::string& name, double time, std::optional<std::size_t> call) {
      if (!call) ++unowned_kernels[name].calls;
      (call ? tallies_[*call] : unowned_kernels[name]).gpu_time += time;
      gpu_time_ += time;
    });
    const auto is_bare_layer = [](const Tally& tally) {
      return is_layer(tally.call.kind) && tally.call.arguments.empty() &&
             tally.call.mistake.empty();
    };
    const auto has_shapes = [](const Tally& tally) { return !tally.call.arguments.empty(); };
    if (std::ranges::any_of(tallies_, is_bare_layer) &&
        std::ranges::none_of(tallies_, has_shapes)) {
      fail(file, no_shapes);
    }
    for (const Tally& tally : tallies_) add(tally);
    for (auto& [name, tally] : unowned_kernels) {
      tally.call = {.name = shortened(name, 200), .place = file};
      leave_out(tally, tally.call.name,
                "no operator launched this kernel, so its work is not known");
    }
  }

 private:
  /// A thread's events come in the order of their starts.
  void take_operator(const Fields& event, const Place& place, Thread& thread) {
    std::string name = event.text("name");
    const auto [known, is_new] = kinds_.try_emplace(name);
    if (is_new) known->second = kind_of(name);
    const Kind kind = known->second;
    if (kind == Kind::scope) return;
    const double start = event.time("ts");
    const double end = start + event.time("dur");
    const double middle = (start + end) / 2;  // The ends are rounded.
    while (!thread.open.empty() &&
           (start < thread.open.back().start || middle >= thread.open.back().end)) {
      end_call(thread);
    }
    if (thread.open.empty()) {
      cpu_time_ += end - start;
    } else if (const OperatorCall& outer = tallies_[thread.open.back().tally].call;
               is_layer(outer.kind) && !is_true_form(outer, name, kind)) {
      return;
    }
    const std::size_t tally = tally_of({std::move(name), kind, place}, event.find("args"));
    thread.open.push_back({tally, start, end});
    thread.timeline.hand_over(start, tally);
  }

  std::size_t tally_of(OperatorCall call, const Node* args) {
    try {
      if (is_layer(call.kind) && args != nullptr) call.arguments = arguments_of(*args);
    } catch (const InputError& error) {
      call.mistake = error.what();
    }
    const auto [found, is_new] =
        positions_.emplace(text_of(call, true) + call.mistake, tallies_.size());
    if (is_new) tallies_.push_back({std::move(call)});
    return found->second;
  }

  void end_call(Thread& thread) {
    const OpenCall ended = thread.open.back();
    thread.open.pop_back();
    Tally& tally = tallies_[ended.tally];
    const double duration = ended.end - ended.start;
    ++tally.calls;
    // PyTorch's own operators that call a layer have no product of their own. Others may have.
    if (!ended.has_inner_work || !tally.call.name.starts_with("aten::")) {
      ++tally.working_calls;
      tally.cpu_time += duration - ended.inner_time;
    }
    if (thread.open.empty()) return thread.timeline.hand_over(ended.end, std::nullopt);
    OpenCall& outer = thread.open.back();
    const bool is_work = tally.call.kind != Kind::no_product;
    outer.has_inner_work |= is_work || ended.has_inner_work;
    outer.inner_time += is_work ? duration : ended.inner_time;
    thread.timeline.hand_over(ended.end, outer.tally);
  }

  void add(const Tally& tally) const {
    const OperatorCall& call = tally.call;
    if (call.kind == Kind::unknown) {
      if (tally.working_calls == 0 && tally.gpu_time == 0) return;
      leave_out(tally, call.name, fmt::format("the operator {} is not supported", call.name));
    } else if (tally.working_calls > 0 && call.kind != Kind::no_product) {
      add_call(call, tally.working_calls, time_of(tally), *loader_);
    }
  }

  [[nodiscard]] RecordedTime time_of(const Tally& tally) const {
    if (kernels_.empty()) return {tally.cpu_time, cpu_time_};
    return {tally.gpu_time, gpu_time_};
  }

  void leave_out(const Tally& tally, std::string_view text, std::string cause) const {
    if (const RecordedTime time = time_of(tally); time.whole_us > 0) {
      cause += fmt::format("; it has {:.1f}% of the trace's {} time", 100 * time.us / time.whole_us,
                           kernels_.empty() ? "CPU" : "GPU");
    }
    ImportedRow row("gemm", text, tally.call.place);
    row.set_name(tally.call.name);
    row.set_model();
    row.repeat(tally.working_calls > 0 ? tally.working_calls : tally.calls);
    row.refuse(*loader_, cause);
  }

  Loader* loader_;
  std::map<std::string, Kind> kinds_;  ///< Of the names so far, as kind_of() is slow.
  std::vector<Tally> tallies_;
  std::map<std::string, std::size_t> positions_;  ///< In tallies_.
  std::map<std::string, Thread> threads_;
  GpuKernels kernels_;
  double cpu_time_ = 0, gpu_time_ = 0;
};

}  // namespace
}  // namespace pytorch

bool is_pytorch_trace(std::string_view start) {
  return start.find("\"traceEvents\"") != std::string_view::npos;
}

void read_pytorch_trace(InputFile& file, Loader& loader) {
  pytorch::TraceReader reader(loader);
  parse_json(file, {"traceEvents", [&](const Node& event) { reader.take(event); }});
  reader.finish({&file.source(), 0});
}

}  // namespace onegpu::app
