// The families for few rows or few columns have code of their own for each side and each layout.
#include <algorithm>
#include <ostream>
#include <string>

#include "support/device_test.hpp"

namespace onegpu::app::test {
namespace {

struct Family {
  std::string name, types;

  friend std::ostream& operator<<(std::ostream& out, const Family& family) {
    return out << family.name << " " << family.types;
  }
};

class ThinProducts : public DeviceTest, public testing::WithParamInterface<Family> {
 protected:
  /// With the family's first tile that the device has.
  static void expect_right(const std::string& problem) {
    const std::vector<VariantInfo> variants = gemm_variants(capabilities());
    const auto variant = std::ranges::find_if(variants, [](const VariantInfo& info) {
      return info.family == GetParam().name && info.unavailable_reason.empty();
    });
    if (variant == variants.end()) GTEST_SKIP() << "the device lacks this family";
    expect_pass(
        parse_case("gemm " + problem + " " + GetParam().types + " variant=" + variant->name));
  }
};

TEST_P(ThinProducts, AreRightWithFewRows) {
  expect_right("m=5 n=136 k=1064 bias activation=relu");
  expect_right("m=19 n=67 k=531 trans_a offset_b=1 ldb=69 batch=2 beta=2");
  expect_right("m=8 n=72 k=1024 trans_a trans_b fill=wide-range");
}

TEST_P(ThinProducts, AreRightWithFewColumns) {
  expect_right("m=136 n=8 k=1064 trans_a bias");
  expect_right("m=67 n=3 k=531 trans_a trans_b lda=71 ldc=5 batch=2 stride_b=0 bias");
  expect_right("m=136 n=8 k=520 fill=special");
}

INSTANTIATE_TEST_SUITE_P(Each, ThinProducts,
                         testing::Values(Family{"thin", "dtype=f16"},
                                         Family{"thin-split", "dtype=f32"},
                                         Family{"columns", "dtype=f32"},
                                         Family{"columns", "dtype_a=bf16 dtype_b=f16"}));

}  // namespace
}  // namespace onegpu::app::test
