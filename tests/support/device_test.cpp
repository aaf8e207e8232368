#include "support/device_test.hpp"

#include <algorithm>
#include <cstdlib>

#include "model/operation.hpp"
#include "ops/operation.hpp"

namespace onegpu::app::test {
namespace {

std::optional<Runner>& shared_runner() {
  static std::optional<Runner> runner;
  return runner;
}

}  // namespace

bool validating() {
  const char* setting = std::getenv("ONEGPU_TEST_VALIDATION");
  return setting == nullptr || std::string_view(setting) != "0";
}

DeviceOptions test_device_options() {
  if (!validating()) return {};
  return {.on_validation_message = [](const std::string& message) { ADD_FAILURE() << message; }};
}

Runner runner_with(std::function<void(Capabilities&)> restriction) {
  DeviceOptions options = test_device_options();
  options.restrict_capabilities = std::move(restriction);
  return Runner({options});
}

Result expect_pass(Runner& runner, const Case& the_case) {
  Result result = runner.run(the_case);
  EXPECT_EQ(name(result.status), "passed") << result.variant << ": " << result.command << "\n"
                                           << result.message;
  if (result.verification) {
    EXPECT_TRUE(result.verification->repeatable) << result.command << "\n" << result.message;
  }
  return result;
}

void DeviceTest::TearDownTestSuite() { shared_runner().reset(); }

Runner& DeviceTest::runner() {
  if (!shared_runner()) shared_runner().emplace(RunnerOptions{test_device_options()});
  return *shared_runner();
}

std::vector<float> DeviceTest::output_of(
    Case the_case, const std::map<std::string, std::vector<float>>& inputs) const {
  const auto operation = operation_of(the_case.problem);
  for (const Tensor& tensor : operation->inputs()) {
    if (!inputs.contains(tensor.name)) continue;
    the_case.inputs[tensor.name] =
        folder.write(tensor.name + ".npy", array_of(tensor.shape, inputs.at(tensor.name)));
  }
  the_case.save = folder.path("output.npy");
  expect_pass(the_case);
  return values_of(operation->load(operation->output(), the_case.save));
}

std::vector<Case> DeviceTest::with_each_variant(const Case& the_case) {
  std::vector<Case> cases;
  for (const VariantInfo& variant : model_of(the_case.problem).variants(capabilities())) {
    Case forced = the_case;
    forced.variant = variant.name;
    try {
      static_cast<void>(
          operation_of(forced.problem)->plan(capabilities(), forced.kernel_options()));
      cases.push_back(std::move(forced));
    } catch (const Unsupported&) {
      continue;
    }
  }
  EXPECT_FALSE(cases.empty());
  return cases;
}

std::vector<Case> DeviceTest::with_each_family(const Case& the_case) {
  std::map<std::string, Case> by_family;
  const std::vector<VariantInfo> variants = model_of(the_case.problem).variants(capabilities());
  for (const Case& forced : with_each_variant(the_case)) {
    by_family[std::ranges::find(variants, forced.variant, &VariantInfo::name)->family] = forced;
  }
  std::vector<Case> cases;
  cases.reserve(by_family.size());
  for (const auto& [family, forced] : by_family) cases.push_back(forced);
  return cases;
}

std::vector<Case> DeviceTest::with_families(const Case& the_case,
                                            const std::set<std::string>& names) {
  const std::vector<VariantInfo> variants = model_of(the_case.problem).variants(capabilities());
  std::vector<Case> cases = with_each_family(the_case);
  std::erase_if(cases, [&](const Case& forced) {
    return !names.contains(std::ranges::find(variants, forced.variant, &VariantInfo::name)->family);
  });
  if (!capabilities().matrix_shapes.empty()) {
    EXPECT_EQ(cases.size(), names.size()) << "of " << testing::PrintToString(names);
  }
  return cases;
}

}  // namespace onegpu::app::test
