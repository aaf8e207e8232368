#include "native/cuda/nvrtc.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <regex>

#include "model/text.hpp"
#include "native/cuda/nvrtc_api.hpp"
#include "native/cuda/supplements.hpp"
#include "native/device_code.hpp"
#include "shader/compiler.hpp"

namespace onegpu::app::cuda {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_release = 11;
/// From here on, a GPU has instructions that only a target for itself gives, such as sm_90a.
constexpr int first_with_own_instructions = 90;
constexpr const char* stand_in_name = "onegpu_host_headers.h";

std::vector<fs::path> toolkit_folders() {
  std::vector<fs::path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') folders.emplace_back(folder);
  }
  folders.emplace_back("/usr/local/cuda");
  return folders;
}

/// A driver cannot load what a compiler of a later major release makes.
SharedLibrary load_nvrtc(int driver_release) {
  if (const char* chosen = std::getenv("ONEGPU_NVRTC")) {
    if (const auto library = SharedLibrary::load(chosen)) return *library;
    throw Unsupported(
        fmt::format("ONEGPU_NVRTC is {}, which cannot be loaded", shell_word(chosen)));
  }
  std::vector<fs::path> folders{""};
  for (const fs::path& toolkit : toolkit_folders()) {
    folders.insert(folders.end(),
                   {toolkit / "lib64", toolkit / "lib", toolkit / "bin", toolkit / "bin/x64"});
  }
  for (int release = driver_release; release >= oldest_release; --release) {
    for (const fs::path& folder : folders) {
      if (const auto library = SharedLibrary::load((folder / nvrtc_file(release)).string()))
        return *library;
    }
  }
  throw Unsupported(fmt::format(
      "a CUDA kernel is compiled by NVRTC, and {} was not found. Install the CUDA toolkit {}, or "
      "conda-forge's cuda-nvrtc, or name the library in ONEGPU_NVRTC",
      nvrtc_file(driver_release), driver_release));
}

std::vector<std::string> header_folders_near(const fs::path& library) {
  const fs::path folder = library.parent_path();
  std::vector<fs::path> roots{folder.parent_path(), folder.parent_path().parent_path()};
  std::ranges::move(toolkit_folders(), std::back_inserter(roots));
  for (const fs::path& root : roots) {
    if (std::error_code absent; fs::exists(root / "include/cuda_fp16.h", absent)) {
      return {(root / "include").string(), (root / "include/cccl").string()};
    }
  }
  return {};
}

std::string target_for(const NvrtcFunctions& nvrtc, int capability) {
  int count = 0;
  nvrtc.target_count(&count);
  std::vector<int> known(count);
  nvrtc.targets(known.data());
  std::erase_if(known, [&](int target) { return target > capability; });
  if (known.empty()) {
    throw Unsupported(
        fmt::format("this NVRTC no longer compiles for sm_{}; install an older one", capability));
  }
  const int nearest = std::ranges::max(known);
  if (nearest < capability) return fmt::format("compute_{}", nearest);
  int major = 0;
  int minor = 0;
  nvrtc.version(&major, &minor);
  const bool has_own = capability >= first_with_own_instructions && major > oldest_release;
  return fmt::format("sm_{}{}", capability, has_own ? "a" : "");
}

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  return pointers;
}

std::string signature_expression(const std::string& kernel) {
  return fmt::format("onegpu_signature<decltype(onegpu_parameters(&{}))>", kernel);
}

std::vector<ParameterType> parameters_in(const std::string& signature_symbol) {
  static const std::regex parameter(R"(onegpu_parameter<(.+?), onegpu_bytes<(\d+)>)");
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(signature_symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled) throw Error("cannot read the parameters of a kernel from " + signature_symbol);
  const std::string text = demangled.get();
  std::vector<ParameterType> types;
  for (std::sregex_iterator match(text.begin(), text.end(), parameter), end; match != end;
       ++match) {
    types.push_back(parameter_type(match->str(1)));
    types.back().bytes = std::stoull(match->str(2));
  }
  return types;
}

std::vector<std::string> globals_in(const std::string& ptx) {
  static const std::regex declaration(
      R"(^(?:\.\w+ )?\.global [^=;]*?([\w$]+)(?:\[\d+\])?(?: =|;))");
  std::vector<std::string> symbols;
  for (const std::string_view line : split(ptx, '\n')) {
    // An initialiser can be megabytes long.
    const std::string start(line.substr(0, std::min(line.find('{'), line.size())));
    if (std::smatch parts; line.starts_with('.') && std::regex_search(start, parts, declaration)) {
      symbols.push_back(parts.str(1));
    }
  }
  return symbols;
}

class Program {
 public:
  Program(const NvrtcFunctions& nvrtc, const std::vector<SourceFile>& files) : nvrtc_(nvrtc) {
    std::vector<const char*> names{stand_in_name};
    std::vector<const char*> texts{host_header_stand_in};
    for (const SourceFile& header : std::span(files).subspan(1)) {
      if (header.is_library) continue;
      names.push_back(header.name.c_str());
      texts.push_back(header.text.c_str());
    }
    const std::string text = files.front().text + "\n" + signature_templates;
    nvrtc.create(&program_, text.c_str(), files.front().name.c_str(),
                 static_cast<int>(names.size()), texts.data(), names.data());
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { nvrtc_.destroy.unchecked(&program_); }

  Image compile(const NativeSource& source, const std::vector<std::string>& options) {
    for (const std::string& kernel : source.kernels) {
      nvrtc_.add_name(program_, kernel.c_str());
      nvrtc_.add_name(program_, signature_expression(kernel).c_str());
    }
    for (const std::string& variable : source.variables)
      nvrtc_.add_name(program_, ("&" + variable).c_str());
    const std::vector<const char*> words = pointers_to(options);
    if (nvrtc_.compile.unchecked(program_, static_cast<int>(words.size()), words.data()) != 0) {
      // Its name for the list of kernels and variables that it was asked for.
      static const std::regex asked_for(R"(__nv_name_map\(\d+\))");
      const std::string log =
          std::regex_replace(output(nvrtc_.log_size, nvrtc_.log).c_str(), asked_for,
                             "the manifest's entry, template or variables");
      throw CompileError(fmt::format("NVRTC failed:\n{}", trim(log)));
    }
    const std::string ptx = output(nvrtc_.ptx_size, nvrtc_.ptx);
    Image image{.code = output(nvrtc_.cubin_size, nvrtc_.cubin), .globals = globals_in(ptx)};
    if (image.code.empty()) image.code = ptx;
    for (const std::string& kernel : source.kernels) {
      image.kernels.push_back(
          {kernel, symbol_of(kernel), parameters_in(symbol_of(signature_expression(kernel)))});
    }
    for (const std::string& variable : source.variables)
      image.variables[variable] = symbol_of("&" + variable);
    return image;
  }

 private:
  [[nodiscard]] std::string output(const Function<void*, std::size_t*>& size,
                                   const Function<void*, char*>& get) const {
    std::size_t bytes = 0;
    size(program_, &bytes);
    std::string text(bytes, '\0');
    if (bytes > 0) get(program_, text.data());
    return text;
  }

  [[nodiscard]] std::string symbol_of(const std::string& expression) const {
    const char* symbol = nullptr;
    nvrtc_.symbol(program_, expression.c_str(), &symbol);
    return symbol;
  }

  const NvrtcFunctions& nvrtc_;
  NvrtcFunctions::Program program_ = nullptr;
};

}  // namespace

Nvrtc::Nvrtc(int driver_release, int capability)
    : nvrtc_(std::make_shared<NvrtcFunctions>(load_nvrtc(driver_release))),
      target_(target_for(*nvrtc_, capability)),
      header_folders_(header_folders_near(nvrtc_->from.library.file_of("nvrtcVersion"))) {}

std::string Nvrtc::version() const {
  int major = 0;
  int minor = 0;
  nvrtc_->version(&major, &minor);
  return fmt::format("{}.{}", major, minor);
}

Image Nvrtc::compile(const NativeSource& source) const {
  // Line numbers are for compute-sanitizer, and cost no speed.
  std::vector<std::string> options{"--gpu-architecture=" + target_, "--generate-line-info",
                                   "--device-as-default-execution-space", "--disable-warnings"};
  const auto sets_standard = [](const std::string& option) {
    return option.find("-std") != std::string::npos;
  };
  if (std::ranges::none_of(source.options, sets_standard)) options.emplace_back("--std=c++17");
  for (const auto& [name, text] : source.macros)
    options.push_back(fmt::format("-D{}={}", name, text));
  for (const auto* folders : {&source.include_folders, &header_folders_}) {
    for (const std::string& folder : *folders) options.push_back("-I" + folder);
  }
  options.insert(options.end(), source.options.begin(), source.options.end());
  return compile_device_code(source, Dialect::cuda,
                             [&](const std::vector<SourceFile>& files, bool is_stripped) {
                               if (is_stripped)
                                 options.push_back(fmt::format("--pre-include={}", stand_in_name));
                               return Program(*nvrtc_, files).compile(source, options);
                             });
}

}  // namespace onegpu::app::cuda
