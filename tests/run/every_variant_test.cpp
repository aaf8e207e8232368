// Each variant is a test of its own, on seeded random problems. One that the device cannot run is
// skipped, with the reason.
#include <algorithm>
#include <ostream>
#include <set>

#include "model/operation.hpp"
#include "ops/operation.hpp"
#include "support/device_test.hpp"
#include "support/made_up_gpu.hpp"
#include "support/random_problems.hpp"

namespace onegpu::app::test {
namespace {

struct TableRow {
  const OperationModel* operation;
  std::size_t index;

  [[nodiscard]] VariantInfo on(const Capabilities& device) const {
    return operation->variants(device).at(index);
  }
  [[nodiscard]] std::string name() const {
    std::string text = std::string(operation->name) + "_" + on({}).name;
    std::ranges::replace(text, '-', '_');
    return text;
  }
};

void PrintTo(const TableRow& row, std::ostream* out) { *out << row.on({}).name; }

/// What CI runs on.
Capabilities lavapipe() {
  return {.max_workgroup_invocations = 1024,
          .max_shared_bytes = 32 * 1024,
          .subgroup_size = 8,
          .subgroup_arithmetic = true,
          .storage_16bit = true,
          .matrix_shapes = {{DType::f16, 8, 8, 8}, {DType::s8, 8, 8, 8}, {DType::u8, 8, 8, 8}},
          .storage_8bit = true,
          .integer_dot = true,
          .is_cpu = true,
          .max_workgroup_subgroups = 32};
}

std::vector<TableRow> rows_that_fit(const Capabilities& device, bool fit) {
  std::vector<TableRow> rows;
  for (const OperationModel& operation : operation_models()) {
    const std::vector<VariantInfo> variants = operation.variants(device);
    for (std::size_t i = 0; i < variants.size(); ++i) {
      if (variants[i].unavailable_reason.empty() == fit) rows.push_back({&operation, i});
    }
  }
  return rows;
}

using Draw = std::function<Problem(std::uint64_t seed)>;

Draw problems_for(const TableRow& row, const Capabilities& device) {
  const VariantInfo variant = row.on(device);
  const std::string_view operation = row.operation->name;
  if (variant.needs_experts) return random_routed_gemm;
  if (operation == "gemm") {
    return [](auto seed) { return seed % 2 == 0 ? random_gemm(seed) : random_typed_gemm(seed); };
  }
  if (operation == "conv") {
    // Many variants take forward NCHW problems only.
    return [](auto seed) { return seed % 3 == 0 ? random_conv(seed) : random_general_conv(seed); };
  }
  if (operation == "filter") return random_filter;
  // A software driver takes minutes to compile the matrix kernels of wide heads.
  const std::uint64_t widest = variant.matrix_units && device.is_cpu ? 32 : max_head_dim;
  return [widest](auto seed) { return random_attention(seed, widest); };
}

bool has_plan(const Case& the_case, const Capabilities& device) {
  try {
    static_cast<void>(operation_of(the_case.problem)->plan(device, the_case.kernel_options()));
    return true;
  } catch (const Unsupported&) {
    return false;
  } catch (const InvalidArgument&) {
    if (the_case.mode == Mode::fast) throw;
    return false;  // The problem permits narrowing.
  }
}

/// Of the first problems that it takes. The options take turns, starting from `number`.
std::vector<Case> cases_for(const VariantInfo& variant, const Capabilities& device,
                            const Draw& draw, std::uint64_t number, std::uint64_t problems) {
  const std::uint64_t wanted = problems * setting("ONEGPU_PROBLEMS_PER_VARIANT", 1);
  const std::uint64_t first = number << 32;
  std::vector<Case> cases;
  for (std::uint64_t seed = first; cases.size() < wanted && seed < first + 1000 * wanted; ++seed) {
    Case the_case{.problem = draw(seed),
                  .variant = variant.name,
                  .fill = static_cast<Fill>(seed % fill_names.size()),
                  .seed = seed,
                  .iterations = 1};
    const std::uint64_t turn = number + cases.size();
    the_case.prepared = turn % 3 == 1 && (std::holds_alternative<GemmProblem>(the_case.problem) ||
                                          std::holds_alternative<ConvProblem>(the_case.problem));
    if (variant.deterministic && turn % 2 == 1) the_case.mode = Mode::deterministic;
    if (has_plan(the_case, device)) cases.push_back(the_case);
  }
  EXPECT_EQ(cases.size(), wanted) << variant.name << " takes too few of the random problems";
  return cases;
}

std::vector<Case> cases_for(const TableRow& row, const Capabilities& device) {
  const VariantInfo variant = row.on(device);
  // These few have all of attention's options to themselves, and are quick to compile.
  const bool is_plain_attention = row.operation->name == "attention" && !variant.matrix_units;
  return cases_for(variant, device, problems_for(row, device), row.index,
                   is_plain_attention ? 6 : 1);
}

class Variants : public DeviceTest {
 protected:
  static void expect_right(const std::vector<Case>& cases) {
    for (const Case& the_case : cases) EXPECT_EQ(expect_pass(the_case).variant, the_case.variant);
  }
};

TEST_F(Variants, EachPortableFamilyHasOneThatRunsHere) {
  if (capabilities().matrix_shapes.empty()) GTEST_SKIP() << "the device has no matrix units";
  for (const OperationModel& operation : operation_models()) {
    std::set<std::string> portable, running;
    for (const VariantInfo& variant : operation.variants(capabilities())) {
      if (variant.portable) portable.insert(variant.family);
      if (variant.unavailable_reason.empty()) running.insert(variant.family);
    }
    EXPECT_THAT(running, testing::IsSupersetOf(portable)) << operation.name;
  }
}

TEST_F(Variants, ThatLavapipeSkipsAreLeftToAGpu) {
  if (!capabilities().is_cpu || capabilities().matrix_shapes.empty()) {
    GTEST_SKIP() << "the device is no lavapipe with matrix units";
  }
  for (const TableRow& row : rows_that_fit(capabilities(), false)) {
    EXPECT_NE(row.on(lavapipe()).unavailable_reason, "") << row.name();
  }
}

TEST_F(Variants, ThatAreLeftToAGpuHaveProblemsOnAnH100) {
  Capabilities h100 = made_up_gpu();
  for (const DType type : {DType::s8, DType::u8}) h100.matrix_shapes.push_back({type, 16, 16, 32});
  h100.matrix_shapes.push_back({DType::f16, 16, 8, 16});
  h100.matrix_shapes.push_back({DType::bf16, 16, 16, 16});
  h100.storage_8bit = h100.integer_dot = h100.hopper_ptx = true;
  for (const TableRow& row : rows_that_fit(lavapipe(), false)) {
    ASSERT_EQ(row.on(h100).unavailable_reason, "") << row.name();
    EXPECT_FALSE(cases_for(row, h100).empty());
  }
}

// The random convolutions that this variant takes are nearly all 1x1.
TEST_F(Variants, FlatDepthwiseIsRightAtEveryBorder) {
  expect_right(cases_for({.name = "depthwise-flat", .deterministic = true}, capabilities(),
                         random_size_keeping_depthwise, 0, 16));
}

class Variant : public Variants, public testing::WithParamInterface<TableRow> {};

TEST_P(Variant, IsRight) {
  const VariantInfo variant = GetParam().on(capabilities());
  if (!variant.unavailable_reason.empty()) GTEST_SKIP() << variant.unavailable_reason;
  expect_right(cases_for(GetParam(), capabilities()));
}

std::string name_of(const testing::TestParamInfo<TableRow>& row) { return row.param.name(); }

INSTANTIATE_TEST_SUITE_P(Anywhere, Variant, testing::ValuesIn(rows_that_fit(lavapipe(), true)),
                         name_of);
INSTANTIATE_TEST_SUITE_P(GpuOnly, Variant, testing::ValuesIn(rows_that_fit(lavapipe(), false)),
                         name_of);

}  // namespace
}  // namespace onegpu::app::test
