#include "import/ggml/gguf_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

// The largest vocabularies take some 16 MiB, and the largest models have some 2,000 tensors.
constexpr std::uint64_t most_header_bytes = 256 * limits::mebibyte;
constexpr std::uint64_t most_entries = 65'536;
constexpr std::uint64_t longest_name = 1024;
constexpr std::uint64_t most_axes = 4;
constexpr std::uint64_t most_blocks = 1024;

enum class ValueType : std::uint32_t { f32 = 6, string = 8, array = 9, f64 = 12 };

/// By the number of a value's type. Strings and arrays have no one size.
constexpr std::array<std::uint64_t, 13> value_bytes{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};

/// By their numbers in ggml.h. The gaps are types that were withdrawn.
constexpr auto tensor_types = std::to_array<std::string_view>(
    {"f32",     "f16",   "q4_0",   "q4_1",  "",      "",       "q5_0", "q5_1",    "q8_0",
     "q8_1",    "q2_k",  "q3_k",   "q4_k",  "q5_k",  "q6_k",   "q8_k", "iq2_xxs", "iq2_xs",
     "iq3_xxs", "iq1_s", "iq4_nl", "iq3_s", "iq2_s", "iq4_xs", "i8",   "i16",     "i32",
     "i64",     "f64",   "iq1_m",  "bf16",  "",      "",       "",     "tq1_0",   "tq2_0",
     "",        "",      "",       "mxfp4", "nvfp4", "q1_0",   "q2_0"});

class HeaderReader {
 public:
  explicit HeaderReader(InputFile& file) : file_(&file) {}

  GgufHeader read() {
    if (file_->take(gguf_signature.size()) != gguf_signature)
      refuse("it does not start as GGUF does");
    read_version();
    const std::uint64_t tensors = count(8, most_entries, "tensors");
    const std::uint64_t entries = count(8, most_entries, "metadata keys");
    GgufHeader header;
    for (std::uint64_t i = 0; i < entries; ++i) read_entry(header);
    for (std::uint64_t i = 0; i < tensors; ++i) header.tensors.push_back(read_tensor());
    return header;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}: is no whole GGUF file: {}", file_->source().name, cause));
  }

  std::string_view bytes(std::size_t size) {
    const std::string_view taken = file_->take(size);
    if (taken.size() < size)
      refuse(fmt::format("its header is cut short at byte {}", file_->bytes_taken()));
    return taken;
  }

  void skip(std::uint64_t items, std::uint64_t bytes_each) {
    const std::uint64_t room =
        most_header_bytes - std::min(file_->bytes_taken(), most_header_bytes);
    if (items > room / bytes_each || room == 0) {
      refuse(fmt::format("its header is larger than the limit of {} MiB",
                         most_header_bytes / limits::mebibyte));
    }
    for (std::uint64_t left = items * bytes_each; left > 0;) {
      left -= bytes(std::min<std::uint64_t>(left, limits::mebibyte)).size();
    }
  }

  std::uint64_t number(std::size_t size) {
    const std::string_view digits = bytes(size);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
      value = value << 8 | static_cast<unsigned char>(digits[big_endian_ ? i : size - 1 - i]);
    }
    return value;
  }

  std::uint64_t count(std::size_t size, std::uint64_t most, std::string_view what) {
    const std::uint64_t value = number(size);
    if (value > most)
      refuse(fmt::format("it claims {} {}, and the limit is {}", value, what, most));
    return value;
  }

  std::string name() { return std::string(bytes(count(8, longest_name, "bytes for a name"))); }

  void read_version() {
    big_endian_ = file_->peek(1) == std::string_view("\0", 1);
    const std::uint64_t version = number(4);
    if (version != 2 && version != 3) refuse(fmt::format("its version is {}, not 2 or 3", version));
  }

  ValueType value_type() {
    const std::uint64_t type = number(4);
    if (type >= value_bytes.size()) refuse(fmt::format("a value has the unknown type {}", type));
    return static_cast<ValueType>(type);
  }

  /// `depth` counts the arrays around the values.
  void skip_values(ValueType type, std::uint64_t values, std::size_t depth) {
    if (type != ValueType::string && type != ValueType::array) {
      return skip(values, value_bytes.at(static_cast<std::size_t>(type)));
    }
    if (depth > limits::nesting) refuse("its arrays nest too deeply");
    if (values > most_header_bytes / 8) refuse(fmt::format("an array claims {} items", values));
    for (std::uint64_t i = 0; i < values; ++i) {
      if (type == ValueType::string) {
        skip(number(8), 1);
      } else {
        const ValueType item = value_type();
        skip_values(item, number(8), depth + 1);
        skip(0, 1);  // Holds empty arrays to the limit too.
      }
    }
  }

  /// 0 unless it is a type of whole numbers.
  static std::uint64_t integer_bytes(ValueType type) {
    if (type == ValueType::f32 || type == ValueType::f64) return 0;
    return value_bytes.at(static_cast<std::size_t>(type));
  }

  void read_array(const std::string& key, GgufHeader& header) {
    const ValueType type = value_type();
    const std::uint64_t items = number(8);
    if (integer_bytes(type) == 0 || items > most_blocks ||
        key.find(".attention.") == std::string::npos) {
      return skip_values(type, items, 1);
    }
    std::vector<std::uint64_t> list(items);
    for (std::uint64_t& item : list) item = number(integer_bytes(type));
    header.lists[key] = std::move(list);
    if (header.lists.size() > most_blocks) refuse("it has too many arrays about attention");
  }

  void read_entry(GgufHeader& header) {
    const std::string key = name();
    const ValueType type = value_type();
    if (type == ValueType::string && key == "general.architecture") {
      header.architecture = name();
    } else if (type == ValueType::array) {
      read_array(key, header);
    } else if (type == ValueType::f32) {
      header.reals[key] = std::bit_cast<float>(static_cast<std::uint32_t>(number(4)));
    } else if (integer_bytes(type) > 0) {
      header.numbers[key] = number(integer_bytes(type));
    } else {
      skip_values(type, 1, 0);
    }
  }

  GgufTensor read_tensor() {
    GgufTensor tensor{.name = name()};
    tensor.sizes.resize(count(4, most_axes, "axes for a tensor"));
    for (std::uint64_t& size : tensor.sizes) size = number(8);
    tensor.type = ggml_type_name(number(4));
    number(8);  // Where its weights are.
    return tensor;
  }

  InputFile* file_;
  bool big_endian_ = false;
};

}  // namespace

std::string GgufHeader::whole_key(std::string_view key) const {
  return fmt::format("{}.{}", architecture, key);
}

std::optional<std::uint64_t> GgufHeader::number(std::string_view key) const {
  const auto found = numbers.find(whole_key(key));
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<float> GgufHeader::real(std::string_view key) const {
  const auto found = reals.find(whole_key(key));
  return found == reals.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint64_t> GgufHeader::of_block(std::string_view key, std::uint64_t block) const {
  const auto found = lists.find(whole_key(key));
  if (found == lists.end() || block >= found->second.size()) return number(key);
  return found->second[block];
}

std::string ggml_type_name(std::uint64_t number) {
  const bool is_known = number < tensor_types.size() && !tensor_types.at(number).empty();
  return is_known ? std::string(tensor_types.at(number)) : fmt::format("number {}", number);
}

GgufHeader read_gguf_header(InputFile& file) { return HeaderReader(file).read(); }

}  // namespace onegpu::app
