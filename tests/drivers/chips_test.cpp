// The planners on the capabilities that real drivers report.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "drivers/chip.hpp"
#include "drivers/suite_cases.hpp"
#include "model/describe.hpp"
#include "model/operation.hpp"
#include "suite/builtin.hpp"

namespace onegpu::app {
namespace {

const std::filesystem::path folder = ONEGPU_SOURCE_DIR "/tests/drivers/chips";

std::vector<std::string> chip_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

class RealChip : public testing::TestWithParam<std::string> {
 protected:
  const Capabilities device = nlohmann::json::parse(std::ifstream(folder / (GetParam() + ".json")))
                                  .get<Chip>()
                                  .capabilities;

  [[nodiscard]] VariantInfo variant_of(const Case& the_case, const Plan& plan) const {
    const std::vector<VariantInfo> variants = model_of(the_case.problem).variants(device);
    return *std::ranges::find(variants, plan.variant, &VariantInfo::name);
  }
};

TEST_P(RealChip, GetsAPlanForEveryCaseOfEveryBuiltInSuite) {
  for (const std::string_view suite : builtin_suite_names()) {
    for (const Case& the_case : cases_of(std::string(suite))) {
      SCOPED_TRACE(case_id(the_case));
      Plan plan;
      ASSERT_NO_THROW(plan = plan_for(the_case, device, default_options(the_case)));
      EXPECT_LE(plan.scratch * sizeof(float), device.max_buffer_bytes);
      ASSERT_FALSE(plan.dispatches.empty());
      for (const Dispatch& dispatch : plan.dispatches) {
        EXPECT_THAT(dispatch.kernel.subgroup_size, testing::AnyOf(0, device.subgroup_size));
      }
    }
  }
}

TEST_P(RealChip, HasASubgroupSize) { EXPECT_THAT(device.subgroup_size, testing::AnyOf(32, 64)); }

TEST_P(RealChip, MultipliesLargeHalvesOnMatrixUnitsIfItHasThem) {
  const Case large{GemmProblem{.m = 4096, .n = 4096, .k = 4096, .dtype = DType::f16}};
  const VariantInfo chosen = variant_of(large, plan_for(large, device, {}));
  EXPECT_EQ(chosen.matrix_units, !device.matrix_shapes.empty()) << chosen.name;
  EXPECT_EQ(chosen.unavailable_reason, "");
  EXPECT_NE(chosen.name, "fallback");
}

INSTANTIATE_TEST_SUITE_P(Recorded, RealChip, testing::ValuesIn(chip_names()),
                         [](const auto& chip) { return chip.param; });

}  // namespace
}  // namespace onegpu::app
