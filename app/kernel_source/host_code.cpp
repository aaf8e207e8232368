#include "kernel_source/host_code.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>

#include "kernel_source/signatures.hpp"

namespace onegpu::app {
namespace {

/// How the names start of those headers of CUDA's that are for device code.
constexpr auto device_headers = std::to_array<std::string_view>(
    {"cuda_fp", "cuda_bf16", "cuda_pipeline", "cuda_awbarrier", "cuda/", "cub/", "mma.h",
     "cooperative_groups", "math_constants.h", "cuComplex.h", "curand_kernel.h"});
constexpr auto device_namespaces = std::to_array<Token>(
    {"std", "nvcuda", "wmma", "cuda", "cub", "cooperative_groups", "cg", "cute", "cutlass"});
/// What device code can use though it is not marked as the device's.
constexpr auto kinds_for_both =
    std::to_array<Token>({"typedef", "using", "namespace", "struct", "class", "union", "enum",
                          "const", "constexpr", "__constant", "constant"});

bool has_any(Tokens tokens, const auto& wanted) {
  return std::ranges::any_of(wanted, [&](Token token) { return contains(tokens, token); });
}

class Stripper {
 public:
  Stripper(const std::vector<SourceFile>& files, Dialect dialect)
      : originals_(files), dialect_(dialect), code_{files}, tokens_(own_tokens(files)) {
    macros_ = macros_in(tokens_);
    marks_ = with_their_macros(
        dialect == Dialect::cuda
            ? NameSet{"__global__", "__device__", "__constant__", "__shared__", "__managed__"}
            : NameSet{"__kernel", "kernel"},
        macros_);
  }

  DeviceCode strip(std::string_view also_used) && {
    std::vector<Declaration> unused = declarations_in(tokens_);
    use(tokens_of(also_used));
    while (std::erase_if(unused, [this](const Declaration& one) { return keep(one); }) > 0)
      continue;
    for (const Declaration& declaration : unused) blank(declaration.tokens);
    for (const Token& token : tokens_) {
      const auto header = header_named_by(token);
      if (!header || is_for_device(*header)) continue;
      blank({&token, 1});
      code_.dropped_headers.emplace_back(*header);
    }
    return std::move(code_);
  }

 private:
  [[nodiscard]] bool is_for_device(std::string_view header) const {
    const auto starts = [&](std::string_view prefix) { return header.starts_with(prefix); };
    return std::ranges::count(originals_, header, &SourceFile::name) > 0 ||
           (dialect_ == Dialect::cuda && std::ranges::any_of(device_headers, starts));
  }

  [[nodiscard]] bool is_host_function(const Declaration& one) const {
    return dialect_ == Dialect::cuda && one.defines_function && !has_any(one.head, marks_) &&
           !contains(one.head, "constexpr");
  }

  /// Also one that is only declared, since its parameters may have the host's types.
  [[nodiscard]] bool is_host_member(const Declaration& one) const {
    if (one.defines_function || one.parameters_at == 0) return is_host_function(one);
    const Tokens around = Tokens(one.tokens).subspan(one.parameters_at - 1);
    const bool is_function = around.size() > 2 && around[2] != "*" && !macros_.contains(around[0]);
    return dialect_ == Dialect::cuda && is_function && !has_any(one.head, marks_) &&
           !contains(one.tokens, "default");
  }

  /// Of `using namespace`.
  [[nodiscard]] bool knows_namespace(Tokens directive) const {
    if (directive.size() < 4 || (directive[2] == "std" && directive[3] != ";")) return false;
    const std::array opening{Token("namespace"), directive[2], Token("{")};
    return contains(device_namespaces, directive[2]) ||
           !std::ranges::search(tokens_, opening).empty();
  }

  [[nodiscard]] bool is_needed(const Declaration& one) const {
    if (has_any(one.head, marks_)) return dialect_ == Dialect::cuda || one.defines_function;
    if (is_host_function(one)) return false;
    if (contains(one.head, "using") && contains(one.head, "namespace")) {
      return knows_namespace(one.tokens);
    }
    // What a macro declares cannot be seen.
    if (one.parameters_at == 1 && !one.defines_function) return macros_.contains(one.tokens[0]);
    const bool can_be_used = dialect_ == Dialect::opencl || has_any(one.head, kinds_for_both);
    return can_be_used &&
           std::ranges::any_of(one.names(), [this](Token name) { return used_.contains(name); });
  }

  /// False if nothing that is kept so far needs it.
  bool keep(const Declaration& one) {
    if (!is_needed(one)) return false;
    const bool has_members = !one.defines_function && one.body_at > 0;
    const Tokens tokens = one.tokens;
    use(has_members ? tokens.first(one.body_at) : tokens);
    if (!has_members) return true;
    for (const Declaration& member : declarations_in(tokens.subspan(one.body_at + 1))) {
      is_host_member(member) ? blank(member.tokens) : use(member.tokens);
    }
    return true;
  }

  void use(Tokens tokens) {
    std::vector<Token> pending(tokens.begin(), tokens.end());
    while (!pending.empty()) {
      const Token token = pending.back();
      pending.pop_back();
      if (!is_name(token) || !used_.insert(token).second) continue;
      for (auto [macro, end] = macros_.equal_range(token); macro != end; ++macro) {
        std::ranges::copy(macro->second, std::back_inserter(pending));
      }
    }
  }

  void blank(Tokens tokens) {
    for (const Token token : tokens) {
      for (std::size_t file = 0; file < originals_.size(); ++file) {
        const std::string& text = originals_[file].text;
        const std::less<> before;
        if (before(token.data(), text.data()) || !before(token.data(), text.data() + text.size()))
          continue;
        const auto start = code_.files[file].text.begin() + (token.data() - text.data());
        std::replace_if(
            start, start + std::ssize(token), [](char c) { return c != '\n'; }, ' ');
      }
    }
  }

  const std::vector<SourceFile>& originals_;
  Dialect dialect_;
  DeviceCode code_;
  std::vector<Token> tokens_;  ///< They point into the originals.
  std::multimap<Token, std::vector<Token>> macros_;
  NameSet marks_;  ///< Of device code.
  NameSet used_;
};

}  // namespace

DeviceCode without_host_code(const std::vector<SourceFile>& files, Dialect dialect,
                             std::string_view also_used) {
  return Stripper(files, dialect).strip(also_used);
}

}  // namespace onegpu::app
