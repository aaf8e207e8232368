#include "native/cuda/module.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace onegpu::app::cuda {
namespace {

enum FunctionAttribute {
  most_function_threads = 0,
  static_shared_bytes = 1,
  local_bytes = 3,
  registers = 4,
  most_dynamic_shared_bytes = 8,
};

class LoadedModule final : public Module {
 public:
  LoadedModule(const std::shared_ptr<Context>& context, const Image& image,
               std::uint64_t most_shared_bytes)
      : cuda_(context), variables_(image.variables), globals_(image.globals) {
    Handle loaded = nullptr;
    cuda_->load_module(&loaded, image.code.c_str());
    module_ = owned(cuda_, loaded, &Functions::unload_module);
    for (const ImageKernel& kernel : image.kernels) add(kernel, most_shared_bytes);
  }

  [[nodiscard]] const std::vector<CompiledKernel>& kernels() const override { return kernels_; }
  [[nodiscard]] Handle function(std::size_t kernel) const { return functions_.at(kernel); }

  [[nodiscard]] Range variable(const std::string& name) const override {
    return find(variables_.at(name));
  }

  [[nodiscard]] std::vector<Range> globals() const override {
    std::vector<Range> ranges;
    for (const std::string& symbol : globals_) {
      const auto is_it = [&](const auto& variable) { return variable.second == symbol; };
      if (std::ranges::any_of(variables_, is_it)) continue;
      if (Range range = find(symbol); range.memory) ranges.push_back(std::move(range));
    }
    return ranges;
  }

 private:
  void add(const ImageKernel& kernel, std::uint64_t most_shared_bytes) {
    Handle& function = functions_.emplace_back();
    cuda_->module_function(&function, module_.get(), kernel.symbol.c_str());
    const auto ask = [&](FunctionAttribute attribute) {
      int value = 0;
      cuda_->function_attribute(&value, attribute, function);
      return static_cast<std::uint64_t>(value);
    };
    kernels_.push_back({kernel.name,
                        kernel.parameters,
                        {ask(registers), ask(local_bytes)},
                        ask(most_function_threads),
                        ask(static_shared_bytes)});
    // Beyond 48 KiB it must be asked for.
    cuda_->set_function_attribute(function, most_dynamic_shared_bytes,
                                  static_cast<int>(most_shared_bytes - ask(static_shared_bytes)));
  }

  /// Empty if the compiler has dropped it.
  [[nodiscard]] Range find(const std::string& symbol) const {
    Address address = 0;
    std::size_t bytes = 0;
    if (cuda_->module_global.unchecked(&address, &bytes, module_.get(), symbol.c_str()) != 0)
      return {};
    return {std::make_shared<DeviceMemory>(cuda_, address, bytes, module_), 0, bytes};
  }

  std::shared_ptr<Context> cuda_;
  std::shared_ptr<void> module_;
  std::vector<Handle> functions_;
  std::vector<CompiledKernel> kernels_;
  std::map<std::string, std::string> variables_;
  std::vector<std::string> globals_;
};

}  // namespace

std::shared_ptr<const Module> load_module(const std::shared_ptr<Context>& context,
                                          const Image& image, std::uint64_t most_shared_bytes) {
  return std::make_shared<LoadedModule>(context, image, most_shared_bytes);
}

Handle function_of(const Module& module, std::size_t kernel) {
  return dynamic_cast<const LoadedModule&>(module).function(kernel);
}

}  // namespace onegpu::app::cuda
