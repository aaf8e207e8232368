#include "run/user_shader.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "model/text.hpp"
#include "onegpu/shader.hpp"
#include "ops/parallel.hpp"
#include "report/files.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() {
    do {
      path_ = fs::temp_directory_path() / fmt::format("onegpu-{}", std::random_device()());
    } while (!fs::create_directory(path_));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  [[nodiscard]] std::string file(const char* name) const { return (path_ / name).string(); }

 private:
  fs::path path_;
};

bool succeeds(const std::string& program, const std::string& arguments, const std::string& log) {
  // NOLINTNEXTLINE(bugprone-command-processor): the one portable way, and each word is quoted
  return std::system(fmt::format("{} {} >{} 2>&1", shell_word(program), arguments, shell_word(log))
                         .c_str()) == 0;
}

/// The user's choice, else the one that built this program, else the system's.
std::string find_glslang(const std::string& log) {
  if (const char* chosen = std::getenv("ONEGPU_GLSLANG")) return chosen;
  if (std::error_code absent; fs::exists(ONEGPU_BUILD_GLSLANG, absent)) return ONEGPU_BUILD_GLSLANG;
  for (const char* program : {"glslang", "glslangValidator"}) {
    if (succeeds(program, "--version", log)) return program;
  }
  throw InputError(
      "glslang is needed to compile it. Install glslang-tools, name the program in "
      "ONEGPU_GLSLANG, or give a .spv file");
}

std::string compile(const std::string& path, std::string_view source,
                    const std::vector<std::string>& macros) {
  const TemporaryFolder folder;
  const std::string log = folder.file("log");
  const std::string output = folder.file("shader.spv");
  const std::string arguments =
      fmt::format("--quiet --target-env vulkan1.3 -S comp -D{} -o {} {}", fmt::join(macros, " -D"),
                  shell_word(output), shell_word(path.starts_with('-') ? "./" + path : path));
  if (source.empty()) throw InputError("it is empty");
  if (!succeeds(find_glslang(log), arguments, log)) {
    throw InputError(fmt::format("glslang failed:\n{}", trim(read_text(log))));
  }
  return read_text(output);
}

}  // namespace

SpirvModule load_shader(const std::string& path, const Operation& operation) {
  const std::string content = read_text(path);
  try {
    const bool compiled = lower_case(path).ends_with(".spv");
    return parse_spirv(compiled ? content : compile(path, content, type_macros(operation)),
                       operation.shader_bindings().size());
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot use the shader {}: {}", path, error.what()));
  }
}

Program shader_program(const Device& device, const SpirvModule& module) {
  const auto [x, y, z] = module.workgroup;
  const std::uint32_t limit = device.capabilities().max_workgroup_invocations;
  if (std::max({x, y, z}) > limit || x * y * z > limit) {
    throw Unsupported(fmt::format(
        "the shader's workgroup has {} x {} x {} invocations, and this device allows {}", x, y, z,
        limit));
  }
  const auto shader = std::make_shared<std::optional<Shader>>();
  return [&device, &module, shader](const Operation& operation) {
    const Extent grid = operation.shader_grid();
    const std::array workgroups{ceil_div(grid.columns, module.tile[0]),
                                ceil_div(grid.rows, module.tile[1]),
                                ceil_div(grid.planes, module.tile[2])};
    const auto record = [&device, &module, shader, workgroups, names = operation.shader_bindings(),
                         push = operation.shader_parameters()](
                            CommandList& commands, const Slices& slices,
                            const std::optional<Scratch>& /*scratch*/) {
      if (!*shader) {
        std::vector<BufferSlice> buffers;
        // A tensor that the problem lacks still needs a valid descriptor.
        for (const std::string& name : names)
          buffers.push_back(slices.at(slices.contains(name) ? name : names.front()));
        shader->emplace(device, module.code, buffers);
      }
      (*shader)->dispatch(commands, workgroups, push);
    };
    return Call{"shader", 0, record};
  };
}

}  // namespace onegpu::app
