#include "shader/launch_planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "kernel_source/signatures.hpp"
#include "model/text.hpp"
#include "shader/draft.hpp"

namespace onegpu::app {
namespace {

/// Nothing unless the type holds every value of the tensor's own.
std::optional<WiderType> wider_type(std::string_view type, const Tensor& tensor) {
  const bool is_narrow = size_of(tensor.element) < 4;
  if (tensor.blocks) return std::nullopt;
  if (type == "f64" && is_floating(tensor.element)) return WiderType::f64;
  if (type == "f32" && is_narrow) return WiderType::f32;
  if (type == "s32" && is_narrow && !is_floating(tensor.element)) return WiderType::s32;
  return std::nullopt;
}

template <typename Item>
std::size_t index_adding(std::vector<Item>& items, Item item, const auto& same) {
  const auto found = std::ranges::find_if(items, [&](const Item& old) { return same(old, item); });
  const auto index = static_cast<std::size_t>(found - items.begin());
  if (found == items.end()) items.push_back(std::move(item));
  return index;
}

bool compile_alike(const NativeSource& a, const NativeSource& b) {
  return a.files == b.files && a.macros == b.macros && a.options == b.options;
}

class LaunchPlanner : PassSetting {
 public:
  explicit LaunchPlanner(const PassSetting& setting)
      : PassSetting(setting), tensors_(tensors_of(operation)) {}

  LaunchPlan plan() && {
    for (const ManifestPass& pass : manifest.passes) plan_.launches.push_back(launch_of(pass));
    return std::move(plan_);
  }

 private:
  PlannedLaunch launch_of(const ManifestPass& pass) {
    PlannedLaunch launch{.place = pass.source.place.text()};
    const Compilation how = compilation_of(pass);
    NativeSource source{read_sources(how.path, how.include_folders), how.macros,
                        how.include_folders};
    if (!manifest.file)
      throw NeedsManifest(draft_for_kernels(source.files, manifest.api, operation));
    for (const Word& option : pass.options) source.options.push_back(option.text);
    const std::vector<Signature> written = kernels_in(source.files);
    const std::string entry = entry_of(pass, written);
    if (const auto found = std::ranges::find(written, entry, &Signature::name);
        found != written.end()) {
      for (const WrittenParameter& one : found->parameters) launch.parameters.push_back(one.name);
    }
    launch.source = index_adding(plan_.sources, std::move(source), compile_alike);
    launch.kernel = index_adding(plan_.sources[launch.source].kernels,
                                 entry + template_arguments(pass), std::equal_to());
    for (const KernelArgument& given : pass.arguments) launch.arguments.push_back(argument(given));
    launch.threads = threads_of(pass);
    launch.groups = groups_of(pass, launch.threads.value_or(Sizes{1, 1, 1}));
    if (pass.shared_bytes) launch.shared_bytes = scope.count(*pass.shared_bytes);
    for (const Word& buffer : pass.cleared) launch.cleared[buffer.text] = bytes_to_clear(buffer);
    for (const auto& [variable, tensor] : pass.variables) {
      launch.variables[variable.text] = input_named(tensor);
      plan_.sources[launch.source].variables.insert(variable.text);
    }
    return launch;
  }

  /// A kernel that a macro makes is not among those written, so the compiler judges a given name.
  static std::string entry_of(const ManifestPass& pass, const std::vector<Signature>& written) {
    if (!pass.entry_point.empty()) return pass.entry_point;
    if (written.size() == 1) return written.front().name;
    std::string names;
    for (const Signature& kernel : written) names += (names.empty() ? ": " : ", ") + kernel.name;
    fail(pass.source.place, fmt::format("'entry' must name the kernel, since {} shows {}{}",
                                        pass.source.text, written.size(), names));
  }

  [[nodiscard]] std::string template_arguments(const ManifestPass& pass) const {
    std::vector<std::string> values;
    for (const Word& value : pass.template_arguments) values.push_back(scope.macro_text(value));
    return values.empty() ? "" : fmt::format("<{}>", fmt::join(values, ", "));
  }

  [[nodiscard]] std::optional<Sizes> threads_of(const ManifestPass& pass) const {
    if (!pass.threads) {
      if (manifest.api == Api::opencl && !pass.groups) return std::nullopt;
      fail(pass.source.place, "this pass needs 'threads', those of a workgroup, as in [16, 16]");
    }
    const Sizes threads = sizes_of(*pass.threads);
    if (std::ranges::count(threads, 0) > 0) {
      fail(pass.threads->front().place, "a workgroup has at least 1 thread along each axis");
    }
    return threads;
  }

  [[nodiscard]] bool is_buffer(const std::string& name) const {
    return scratch.contains(name) || std::ranges::count(tensor_names(operation), name) > 0;
  }

  PlannedArgument argument(const KernelArgument& given) {
    static const std::regex typed(R"((f64|f32|f16|bf16|s32|s8|u8)\s*\(\s*(\w+)\s*\))");
    const Word& word = given.value;
    PlannedArgument planned{.text = word.text, .place = word.place.text()};
    const Argument address = argument_from(word);
    if (given.members) {
      planned.members = words_of(*given.members);
    } else if (const auto bytes = argument_of("local", word.text)) {
      planned.local_bytes = scope.count({*bytes, word.place});
    } else if (std::smatch parts; std::regex_match(word.text, parts, typed)) {
      planned.buffer = buffer_named({parts.str(2), word.place});
      store(*planned.buffer, parts.str(1), word.place);
    } else if (address.address_of) {
      planned.buffer = buffer_named(*address.address_of);
      planned.added_bytes = scope.count(address.value);
    } else {
      read_plain(word, planned);
    }
    return planned;
  }

  void read_plain(const Word& word, PlannedArgument& planned) {
    const bool is_value = names_for(model_of(operation.problem())).contains(word.text);
    if (is_buffer(word.text) || (!is_value && is_tensor_of_some_problem(word.text))) {
      planned.buffer = buffer_named(word);
      planned.implied_type = store(word.text, std::nullopt, word.place);
      if (!is_value) return;
    }
    planned.number = scope.number(word);
    planned.is_real = scope.is_real(word);
  }

  /// Notes the type that a pass sees a tensor in, which by default is the problem's, and returns
  /// it.
  std::optional<std::string> store(const std::string& buffer,
                                   const std::optional<std::string>& given, const Place& place) {
    const auto tensor = std::ranges::find(tensors_, buffer, &Tensor::name);
    if (tensor == tensors_.end()) return std::nullopt;
    const std::string own(name(tensor->blocks.value_or(tensor->element)));
    std::string type = given.value_or(own);
    if (const std::string& earlier = types_.emplace(buffer, type).first->second; earlier != type) {
      fail(place,
           fmt::format("{} is {} here and {} before, but is stored once", buffer, type, earlier));
    }
    if (type == own) return type;
    const std::optional<WiderType> wider = wider_type(type, *tensor);
    if (!wider) {
      throw Unsupported(fmt::format("{}: {} is {} in this problem, and cannot be given as {}",
                                    place.text(), buffer, own, type));
    }
    plan_.widened[buffer] = *wider;
    return type;
  }

  std::string input_named(const Word& word) {
    const std::optional<std::string> buffer = argument({word}).buffer;
    if (!buffer || scratch.contains(*buffer) || *buffer == operation.output().name) {
      fail(word.place, "a variable is filled with one of the problem's inputs");
    }
    return *buffer;
  }

  std::vector<Tensor> tensors_;
  std::map<std::string, std::string> types_;
  LaunchPlan plan_;
};

}  // namespace

LaunchPlan plan_launches(const PassSetting& setting) { return LaunchPlanner(setting).plan(); }

}  // namespace onegpu::app
