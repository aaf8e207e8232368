#include "shader/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <vector>

#include "kernel_source/signatures.hpp"
#include "shader/expression.hpp"
#include "shader/guesses.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view heading =
    "# A draft. Check each value against the kernel and the code that launches it.\npasses:\n";

std::string line(std::string_view key, const std::vector<std::string>& values,
                 const std::vector<std::string>& names = {}) {
  const std::string text = fmt::format("    {}: [{}]", key, fmt::join(values, ", "));
  if (names.empty() || names == values) return text + "\n";
  return fmt::format("{}  # for {}\n", text, fmt::join(names, ", "));
}

std::string source_line(const std::string& path) {
  const std::string file = std::filesystem::path(path).filename().string();
  if (std::regex_match(file, std::regex(R"(\w[\w.-]*)")))
    return fmt::format("  - source: {}\n", file);
  return fmt::format("  - source: '{}'\n", std::regex_replace(file, std::regex("'"), "''"));
}

/// A name that nothing is guessed for stays, so that the manifest is refused until it is replaced.
std::string value_for(const std::string& name, const Operation& operation) {
  return guess_value(name, operation).value_or(name);
}

std::string groups_line(const std::vector<std::string>& grid, const auto& threads) {
  std::vector<std::string> groups;
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    groups.push_back(threads[axis] == 1 ? grid[axis]
                                        : fmt::format("ceil({} / {})", grid[axis], threads[axis]));
  }
  return line("groups", groups);
}

std::string arguments_lines(const Signature& kernel, const Operation& operation) {
  std::vector<NamedBuffer> buffers;
  for (const std::string& array : kernel.constant_arrays) buffers.push_back({array, true});
  for (const WrittenParameter& one : kernel.parameters) {
    if (one.is_pointer && !one.is_local) buffers.push_back({one.name, one.is_read_only});
  }
  const std::vector<BufferGuess> guesses = guess_tensors(buffers, operation);
  auto next = guesses.begin();
  std::vector<std::string> variables;
  for (const std::string& array : kernel.constant_arrays)
    variables.push_back(array + ": " + next++->tensor);
  std::vector<std::string> values;
  std::vector<std::string> names;
  for (const WrittenParameter& one : kernel.parameters) {
    names.push_back(one.name);
    if (one.is_local) {
      values.push_back(fmt::format("local(bytes_of_{})", one.name));
    } else if (!one.is_pointer) {
      values.push_back(value_for(one.name, operation));
    } else {
      const bool is_double = one.type.find("double") != std::string::npos;
      values.push_back(is_double ? fmt::format("f64({})", next->tensor) : next->tensor);
      ++next;
    }
  }
  return line("arguments", values, names) +
         (variables.empty() ? ""
                            : fmt::format("    variables: {{{}}}\n", fmt::join(variables, ", ")));
}

std::string pass_for(const Signature& kernel, const Operation& operation) {
  std::string text = fmt::format("    entry: {}\n", kernel.name);
  std::vector<std::string> values;
  std::vector<std::string> names;
  for (const WrittenParameter& one : kernel.template_parameters) {
    names.push_back(one.name);
    values.emplace_back(one.type == "typename" || one.type == "class" ? "float"
                        : one.type == "bool"                          ? "false"
                                                                      : "16");
  }
  if (!values.empty()) text += line("template", values, names);
  text += arguments_lines(kernel, operation);
  const bool is_flat = kernel.dimensions == 1;
  text += is_flat ? "    threads: [256]\n" : "    threads: [16, 16]\n";
  text +=
      groups_line(guess_grid(operation, kernel.dimensions), std::array{is_flat ? 256 : 16, 16, 1});
  if (kernel.has_dynamic_shared_memory) text += "    shared_bytes: bytes_of_shared_memory\n";
  return text;
}

std::string member_value(const SpirvMember& member, const Operation& operation) {
  if (member.is_address) {
    return fmt::format("address({})",
                       guess_tensors({{member.name, true}}, operation).front().tensor);
  }
  const std::string value = value_for(member.name, operation);
  if (member.bytes == 8) return fmt::format("uint64({})", value);
  return member.is_real ? fmt::format("float({})", value) : value;
}

/// With zeros for any padding.
std::vector<std::string> block_values(const std::vector<SpirvMember>& members,
                                      const Operation& operation) {
  std::vector<std::string> values;
  std::uint32_t end = 0;
  for (const SpirvMember& member : members) {
    for (; end < member.offset && values.size() < 64; end += 4) values.emplace_back("0");
    values.push_back(member_value(member, operation));
    end += member.bytes;
  }
  return values;
}

std::vector<std::string> names_of(const std::vector<SpirvMember>& members) {
  std::vector<std::string> names;
  for (const SpirvMember& member : members) names.push_back(member.name);
  return names;
}

std::vector<SpirvBinding> in_order(std::vector<SpirvBinding> bindings) {
  std::ranges::sort(bindings, {}, [](const SpirvBinding& b) { return std::pair(b.set, b.number); });
  return bindings;
}

/// One for each storage buffer, in their order.
std::vector<BufferGuess> guess_bindings(const std::vector<SpirvBinding>& bindings,
                                        const Operation& operation) {
  std::vector<NamedBuffer> buffers;
  for (const SpirvBinding& binding : bindings) {
    if (binding.kind != SpirvBinding::Kind::storage_buffer) continue;
    buffers.push_back({binding.name, binding.is_read_only});
  }
  return guess_tensors(buffers, operation);
}

}  // namespace

Draft draft_for_kernels(std::span<const SourceFile> files, Api api, const Operation& operation) {
  const std::string& path = files.front().name;
  const std::vector<Signature> kernels = kernels_in(files);
  if (kernels.empty()) {
    throw InputError(fmt::format(
        "{} shows no {} function. If a macro makes one, name it as 'entry' in a manifest", path,
        api == Api::cuda ? "__global__" : "__kernel"));
  }
  Draft draft{fmt::format("{} needs a manifest that says how to call it", path),
              std::string(heading)};
  for (const Signature& kernel : kernels)
    draft.text += source_line(path) + pass_for(kernel, operation);
  return draft;
}

std::string draft_for_shader(const std::string& path, const SpirvInterface& declared,
                             const Operation& operation) {
  const std::vector<SpirvBinding> bindings = in_order(declared.bindings);
  const std::vector<BufferGuess> guesses = guess_bindings(bindings, operation);
  std::string text =
      std::string(heading) + source_line(path) + (bindings.empty() ? "" : "    buffers:\n");
  auto next = guesses.begin();
  for (const SpirvBinding& binding : bindings) {
    text += binding.set == 0 ? fmt::format("      {}: ", binding.number)
                             : fmt::format("      {}.{}: ", binding.set, binding.number);
    if (binding.kind == SpirvBinding::Kind::storage_buffer) {
      text += fmt::format("{}  # for {}\n", next++->tensor, binding.name);
    } else {
      text += fmt::format("{{uniform: [{}]}}  # for {}\n",
                          fmt::join(block_values(binding.members, operation), ", "),
                          fmt::join(names_of(binding.members), ", "));
    }
  }
  if (declared.has_push_constants) {
    text += line("push", block_values(declared.push, operation), names_of(declared.push));
  }
  return text + groups_line(guess_grid(operation, 3), declared.workgroup);
}

std::optional<Draft> draft_if_unconventional(const std::string& path,
                                             const SpirvInterface& declared,
                                             const Operation& operation) {
  const auto because = [&](const std::string& name, const std::string& given) {
    return Draft{fmt::format("with no manifest, the shader's {} gets {}", name, given),
                 draft_for_shader(path, declared, operation)};
  };
  const std::vector<SpirvBinding> bindings = in_order(declared.bindings);
  const std::vector<BufferGuess> guesses = guess_bindings(bindings, operation);
  const std::vector<std::string> usual = operation.shader_bindings();
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    const std::string& given = usual.at(bindings[i].number);
    const bool differs =
        guesses[i].tensor != given && std::ranges::count(usual, guesses[i].tensor) > 0;
    if (guesses[i].by_name && differs) return because(bindings[i].name, given);
  }
  const Scope scope(operation.problem());
  const std::vector<std::uint32_t> words = operation.shader_parameters();
  for (const SpirvMember& member : declared.push) {
    const std::optional<std::string> meant = guess_value(member.name, operation);
    if (!meant || member.is_real || member.offset / 4 >= words.size()) continue;
    const double value = scope.number({*meant});
    // A 0 is also what a field has that follows from the others.
    if (const std::uint32_t given = words[member.offset / 4]; value != 0 && given != value) {
      return because(member.name, fmt::format("{}, though {} is {}", given, *meant, value));
    }
  }
  return std::nullopt;
}

}  // namespace onegpu::app
