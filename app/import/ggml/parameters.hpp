// What stands between the brackets of one of ggml's operations: "m=5,bs=[1,1]".
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "import/layers/product.hpp"

namespace onegpu::app::ggml {

/// ggml gives every tensor four sizes, the innermost first.
inline constexpr std::size_t rank = 4;

struct Operand {
  DType type = DType::f32;
  Sizes sizes, strides;  ///< The innermost first.
};

/// Every function throws InputError or CannotRun.
class Parameters {
 public:
  Parameters(std::string_view text, const Place& place);

  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }
  [[nodiscard]] std::string_view text(std::string_view key) const;
  [[nodiscard]] std::uint64_t size(std::string_view key) const;
  [[nodiscard]] std::uint64_t size_or(std::string_view key, std::uint64_t usual) const;
  [[nodiscard]] float real_or(std::string_view key, float usual) const;
  [[nodiscard]] Sizes list(std::string_view key, std::size_t length) const;

  /// With --test-file, a line has the tensors of a model's graph in place of a test's sizes.
  [[nodiscard]] bool is_of_a_graph() const { return has("sources"); }
  [[nodiscard]] std::vector<Operand> sources(std::size_t at_least) const;
  /// The word of the node's op_params that has this index.
  [[nodiscard]] std::int32_t op_param(std::size_t index) const;

 private:
  /// `list` is the value of `key`, or a part of that.
  [[nodiscard]] Sizes list_in(std::string_view list, std::string_view key,
                              std::size_t length) const;
  [[nodiscard]] std::uint64_t parse(std::string_view number, std::string_view key) const;
  [[nodiscard]] Operand take_source(std::string_view& text) const;

  Place place_;
  std::map<std::string_view, std::string_view> values_;
};

}  // namespace onegpu::app::ggml
