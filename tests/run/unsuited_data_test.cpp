// Split products take the values that do not suit scaling in plain f32.
#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "support/device_test.hpp"

namespace onegpu::app::test {
namespace {

class UnsuitedData : public DeviceTest {
 protected:
  static constexpr std::size_t rows = 20, columns = 24;

  void SetUp() override {
    if (capabilities().matrix_shapes.empty()) GTEST_SKIP() << "the device has no matrix units";
  }

  /// The first tile of each family that splits.
  static std::vector<Case> with_each_splitting_family(std::size_t k) {
    const Case the_case{GemmProblem{.m = rows, .n = columns, .k = k, .trans_b = true}};
    std::set<std::string> families;
    std::vector<Case> cases = with_each_variant(the_case);
    std::erase_if(cases, [&](const Case& forced) {
      const std::size_t at = forced.variant.find("split");
      return at == std::string::npos || !families.insert(forced.variant.substr(0, at)).second;
    });
    EXPECT_FALSE(cases.empty());
    return cases;
  }

  /// Every product is 1, but splitting alone would lose these terms or their neighbours.
  void expect_every_term_once(std::size_t k, const std::vector<std::size_t>& stray_terms) const {
    constexpr float huge = 0x1p50F;
    std::vector<float> a(k, 1);
    std::vector<float> b(k, 1);
    for (const std::size_t term : stray_terms) {
      a.at(term) = huge;
      b.at(term) = 1 / huge;
    }
    for (Case& the_case : with_each_splitting_family(k)) {
      the_case.iterations = 1;
      EXPECT_THAT(output_of(the_case, {{"a", a}, {"b", b}}), testing::Each(k)) << the_case.variant;
    }
  }
};

TEST_F(UnsuitedData, CountsOnceWhereverItStands) {
  expect_every_term_once(1000, {0});
  expect_every_term_once(1000, {999});
  expect_every_term_once(1000, {40, 100, 470, 600});
}

// The detours grow while such terms keep coming, and the last is cut short by the end of k.
TEST_F(UnsuitedData, CountsOnceWhereItIsFrequent) {
  std::vector<std::size_t> terms;
  for (std::size_t term = 70; term < 1500; term += 50) terms.push_back(term);
  expect_every_term_once(1500, terms);
}

}  // namespace
}  // namespace onegpu::app::test
