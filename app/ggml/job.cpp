#include "ggml/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <set>
#include <string_view>
#include <utility>

#include "arrays/npy_header.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

template <typename From, typename To>
Bytes converted(const Bytes& bytes, void (*convert_row)(const From*, To*, std::int64_t)) {
  const std::size_t count = bytes.size() / sizeof(From);
  Bytes result(count * sizeof(To));
  convert_row(reinterpret_cast<const From*>(bytes.data()), reinterpret_cast<To*>(result.data()),
              static_cast<std::int64_t>(count));
  return result;
}

bool is_named(ggml_type type, std::string_view ours) {
  // The numbers of types that ggml has dropped have no size.
  return ggml_get_type_traits(type)->type_size > 0 &&
         std::ranges::equal(std::string_view(ggml_type_name(type)), ours, {},
                            [](unsigned char letter) { return std::tolower(letter); });
}

bool has_repeat_in_a_row(const Bytes& ids, std::size_t row_length) {
  const auto* first = reinterpret_cast<const std::int32_t*>(ids.data());
  for (std::size_t at = 0; at < ids.size() / sizeof(std::int32_t); at += row_length) {
    if (std::set(first + at, first + at + row_length).size() < row_length) return true;
  }
  return false;
}

}  // namespace

Job::Job(Json json) : json_(std::move(json)) {
  if (!has_input("ids")) return;
  repeats_an_expert_ = has_repeat_in_a_row(read_input("ids", GGML_TYPE_I32), size("experts_used"));
}

ggml_type Job::type(const std::string& name) const {
  const std::string ours = word(name);
  for (int number = 0; number < GGML_TYPE_COUNT; ++number) {
    if (const auto type = static_cast<ggml_type>(number); is_named(type, ours)) return type;
  }
  throw Unsupported(fmt::format("ggml {} has no type {}", ggml_version(), ours));
}

bool Job::has_input(const std::string& name) const { return json_.at("inputs").contains(name); }

Bytes Job::read_input(const std::string& name, ggml_type type) const {
  const auto path = json_.at("inputs").at(name).get<std::string>();
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot open " + path);
  const std::string stored = read_npy_header(file).type;
  Bytes bytes(std::filesystem::file_size(path) - static_cast<std::size_t>(file.tellg()));
  if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw Error("cannot read " + path);
  }
  if (stored == "<f2" && type == GGML_TYPE_F32) return converted(bytes, ggml_fp16_to_fp32_row);
  // NumPy has no bf16, so the file holds those values as f32.
  if (type == GGML_TYPE_BF16) return converted(bytes, ggml_fp32_to_bf16_row_ref);
  return bytes;
}

}  // namespace onegpu::app::ggml
