// Each parser reads the fuzzer's seeds, and reads or refuses them once they are damaged.
#include "parsers.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "files/files.hpp"
#include "properties/generators.hpp"
#include "sanitizer/instrument.hpp"
#include "shader/spirv_reflection.hpp"
#include "vulkan/spirv_words.hpp"

namespace onegpu::app::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* seeds = ONEGPU_SOURCE_DIR "/fuzz/seeds";

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

/// Some places get a symbol, or a piece from elsewhere. Half of them keep their length, as the
/// fields of a binary file must.
std::string damaged(std::string bytes) {
  using namespace std::string_view_literals;
  constexpr auto symbols = "0019-.,:;x*\"'{}[]()<>#&\\ \t\n\0\1\x7F\xC3\xFF"sv;
  for (std::uint64_t edits = 1 + *below(3); edits > 0 && !bytes.empty(); --edits) {
    const std::string piece = *either() ? bytes.substr(*below(bytes.size()), *below(13))
                                        : std::string(1, symbols[*below(symbols.size())]);
    bytes.replace(*below(bytes.size()), *either() ? piece.size() : *below(4), piece);
  }
  return bytes;
}

class Parsers : public testing::TestWithParam<std::string> {};

TEST_P(Parsers, ReadTheirSeedsAndSurviveDamage) {
  const Parser& reads = parsers().at(GetParam());
  const fs::path folder = fs::path(seeds) / GetParam();
  for (const std::string& name : names_in(folder)) {
    SCOPED_TRACE(name);
    const std::string seed = read_text(folder / name);
    EXPECT_TRUE(reads(seed));
    for_all(300, [&] {
      const std::string bytes = damaged(seed);
      RC_LOG(bytes);
      reads(bytes);
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Parsers, testing::ValuesIn(names_in(seeds)),
                         [](const auto& parser) { return parser.param; });

TEST(Spirv, WhoseArrayIsItsOwnElementIsNotFollowed) {
  std::vector<std::uint32_t> code = spirv_words(read_text(fs::path(seeds) / "spirv/shared.spv"));
  const auto array = std::ranges::find(code, vk::first_word(spv::OpTypeArray, 4));
  ASSERT_NE(array, code.end());
  array[2] = array[1];
  EXPECT_THAT(sanitizer::instrument(code, {}).not_followed,
              testing::Contains(testing::HasSubstr("cannot work out")));
}

TEST(Spirv, WhoseVectorIsHugeGetsNoCodeForEachComponent) {
  std::vector<std::uint32_t> code = spirv_words(read_text(fs::path(seeds) / "spirv/shared.spv"));
  const std::size_t usual = sanitizer::instrument(code, {}).code.size();
  const auto vector = std::ranges::find(code, vk::first_word(spv::OpTypeVector, 4));
  ASSERT_NE(vector, code.end());
  vector[3] = 10'000;
  EXPECT_THAT(sanitizer::instrument(code, {}).code.size(),
              testing::AllOf(testing::Gt(code.size()), testing::Le(usual)));
}

TEST(Spirv, WhoseIdsAreNotDistinctIsNotFollowed) {
  const std::vector<std::uint32_t> right =
      spirv_words(read_text(fs::path(seeds) / "spirv/shared.spv"));
  std::vector<std::uint32_t> twice = right;
  const auto constant = std::ranges::find(twice, vk::first_word(spv::OpConstant, 4));
  ASSERT_NE(constant, twice.end());
  constant[2] = constant[1];
  std::vector<std::uint32_t> beyond_the_bound = right;
  beyond_the_bound.at(3) /= 2;
  for (const auto& code : {twice, beyond_the_bound}) {
    EXPECT_THAT(sanitizer::instrument(code, {}).not_followed,
                testing::ElementsAre("a damaged module"));
  }
}

TEST(Seeds, AreThereForEachParser) {
  for (const auto& parser : parsers()) {
    EXPECT_THAT(names_in(seeds), testing::Contains(parser.first));
  }
}

}  // namespace
}  // namespace onegpu::app::test
