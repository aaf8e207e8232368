#include "native/opencl/module.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <regex>
#include <vector>

#include "kernel_source/signatures.hpp"
#include "model/text.hpp"
#include "native/device_code.hpp"
#include "native/opencl/devices.hpp"

namespace onegpu::app::opencl {
namespace {

using Kind = ParameterType::Kind;

enum Property : unsigned {
  kernel_names = 0x1168,
  build_log = 0x1183,
  parameter_count = 0x1191,
  address_space = 0x1196,
  type_name = 0x1198,
  most_kernel_threads = 0x11b0,
  kernel_local_bytes = 0x11b2,
};
constexpr unsigned local_space = 0x119c;

/// A driver tells a parameter's type only by the name that the source uses, so a kernel is asked.
/// The second line of it compiles only for a scalar.
constexpr const char* probe_source = R"(
__kernel void onegpu_probe(__global int* facts) {{
  facts[0] = sizeof({0});
  {1} facts[1] = ({0})0.5f > 0, facts[2] = ({0})-1 < 0, facts[3] = 1;
}}
)";

/// Drivers differ on quotes, so they are left out where they can be.
std::string option_word(const std::string& text) {
  return text.find(' ') == std::string::npos ? text : '"' + text + '"';
}

std::string options_for(const Context& cl, const NativeSource& source) {
  std::vector<std::string> words{"-cl-kernel-arg-info"};
  if (has_extension(cl, cl.device, "cl_nv_compiler_options")) words.emplace_back("-cl-nv-verbose");
  for (const auto& [name, value] : source.macros)
    words.push_back("-D " + name + "=" + option_word(value));
  const std::string own =
      std::filesystem::absolute(source.files.front().name).parent_path().string();
  if (option_word(own) == own) words.push_back("-I " + own);
  for (const std::string& folder : source.include_folders)
    words.push_back("-I " + option_word(folder));
  words.insert(words.end(), source.options.begin(), source.options.end());
  return fmt::format("{}", fmt::join(words, " "));
}

/// Only NVIDIA's driver reports them, in the build's log.
Resources resources_in(const std::string& log, const std::string& kernel) {
  const std::size_t start = log.find("Function properties for " + kernel + "\n");
  if (start == std::string::npos) return {};
  const auto figure = [rest =
                           log.substr(start)](const char* pattern) -> std::optional<std::uint64_t> {
    std::smatch parts;
    if (!std::regex_search(rest, parts, std::regex(pattern))) return std::nullopt;
    return std::stoull(parts.str(1));
  };
  return {figure(R"(Used (\d+) registers)"), figure(R"((\d+) bytes stack frame)")};
}

class BuiltModule final : public Module {
 public:
  BuiltModule(std::shared_ptr<const Context> context, const NativeSource& source)
      : cl_(std::move(context)), options_(options_for(*cl_, source)) {
    program_ = compile_device_code(source, Dialect::opencl,
                                   std::bind_front(&BuiltModule::build_files, this));
    const std::string names = ask_text(cl_->program_info, program_.get(), kernel_names);
    const std::vector<std::string_view> known = split(names, ';');
    for (const std::string& name : source.kernels) {
      if (std::ranges::count(known, name) == 0) {
        throw CompileError(source.files.front().name + ": " + unknown_word("kernel", name, known));
      }
      add(name);
    }
  }

  [[nodiscard]] const std::vector<CompiledKernel>& kernels() const override { return kernels_; }
  [[nodiscard]] Handle kernel(std::size_t index) const { return handles_.at(index).get(); }

 private:
  [[nodiscard]] std::string log_of(const Owned& program) const {
    return ask_text(cl_->build_info, program.get(), cl_->device, build_log);
  }

  [[nodiscard]] Owned build(const std::string& text) const {
    const char* start = text.c_str();
    Owned program = cl_->create_program(cl_->context.get(), 1, &start, nullptr);
    const int status =
        cl_->build.unchecked(program.get(), 1, &cl_->device, options_.c_str(), nullptr, nullptr);
    if (status == 0) return program;
    throw CompileError(fmt::format("OpenCL's compiler failed with {}:\n{}", describe(status),
                                   trim(log_of(program))));
  }

  /// The first try adds no line before the source, which would make Oclgrind quote the wrong ones.
  Owned build_files(const std::vector<SourceFile>& files, bool is_stripped) {
    // Some drivers keep programs by their text alone, and would miss a change in a header.
    text_ = fmt::format("{}\n// {:016x}\n", is_stripped ? as_one_text(files) : files.front().text,
                        hash_of(files));
    Owned program = build(text_);
    // No call of OpenCL's reaches one, so a result that was kept there could not be cleared.
    if (options_.find("-cl-std") != std::string::npos && has_lasting_variable(files)) {
      throw Unsupported(files.front().name +
                        " has a variable that outlives a launch, so its timed calls cannot be "
                        "checked. Make that a scratch buffer");
    }
    return program;
  }

  void add(const std::string& name) {
    const Handle handle =
        handles_.emplace_back(cl_->create_kernel(program_.get(), name.c_str())).get();
    CompiledKernel kernel{
        .name = name,
        .resources = resources_in(log_of(program_), name),
        .most_threads = ask<Size>(cl_->workgroup_info, handle, cl_->device, most_kernel_threads),
        .static_shared_bytes =
            ask<std::uint64_t>(cl_->workgroup_info, handle, cl_->device, kernel_local_bytes)};
    for (unsigned i = 0; i < ask<unsigned>(cl_->kernel_info, handle, parameter_count); ++i) {
      const bool is_local =
          ask<unsigned>(cl_->parameter_info, handle, i, address_space) == local_space;
      const std::string type = ask_text(cl_->parameter_info, handle, i, type_name);
      kernel.parameters.push_back(is_local ? ParameterType{type, Kind::local_pointer}
                                           : resolve(type));
    }
    kernels_.push_back(std::move(kernel));
  }

  ParameterType resolve(const std::string& name) {
    static const std::regex built_in(
        R"((u?(char|short|int|long)|half|float|double)\d*\*|void\*|unsigned .*)");
    static const std::regex opaque(R"(image\w+_t|sampler_t)");
    ParameterType type = parameter_type(name);
    if (type.bytes > 0 || std::regex_match(name, built_in) || std::regex_match(name, opaque))
      return type;
    const std::string element = name.substr(0, name.find('*'));
    if (!probed_.contains(element)) probed_[element] = probe(element);
    type = type.kind == Kind::pointer
               ? ParameterType{name, Kind::pointer, 0, probed_[element].real_type}
               : probed_[element];
    type.name = name;
    return type;
  }

  [[nodiscard]] ParameterType probe(const std::string& name) const {
    for (const char* unless_scalar : {"", "//"}) {
      try {
        const auto [bytes, is_real, is_signed, is_scalar] =
            run_probe(build(text_ + fmt::format(probe_source, name, unless_scalar)));
        const Kind whole = is_signed != 0 ? Kind::signed_integer : Kind::unsigned_integer;
        const auto scalar = scalar_name(is_real != 0 ? Kind::real : whole, bytes);
        return is_scalar != 0 && scalar ? parameter_type(*scalar) : ParameterType{.bytes = bytes};
      } catch (const CompileError&) {
        continue;
      }
    }
    return {};
  }

  [[nodiscard]] std::array<std::uint32_t, 4> run_probe(const Owned& program) const {
    std::array<std::uint32_t, 4> facts{};
    const DeviceMemory memory(cl_, sizeof facts);
    memory.write(std::as_bytes(std::span(facts)), 0);
    const Owned kernel = cl_->create_kernel(program.get(), "onegpu_probe");
    const Handle buffer = memory.buffer();
    const Size one = 1;
    cl_->set_argument(kernel.get(), 0, sizeof buffer, &buffer);
    cl_->launch(cl_->queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr);
    memory.read(std::as_writable_bytes(std::span(facts)), 0);
    return facts;
  }

  std::shared_ptr<const Context> cl_;
  std::string options_, text_;
  Owned program_;
  std::vector<Owned> handles_;
  std::vector<CompiledKernel> kernels_;
  std::map<std::string, ParameterType> probed_;
};

}  // namespace

std::shared_ptr<const Module> build_module(const std::shared_ptr<const Context>& context,
                                           const NativeSource& source) {
  return std::make_shared<BuiltModule>(context, source);
}

Handle kernel_of(const Module& module, std::size_t kernel) {
  return dynamic_cast<const BuiltModule&>(module).kernel(kernel);
}

}  // namespace onegpu::app::opencl
