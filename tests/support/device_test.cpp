#include "support/device_test.hpp"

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

std::uint64_t setting(const char* variable, std::uint64_t usual) {
  const char* text = std::getenv(variable);
  return text == nullptr ? usual : std::stoull(text);
}

DeviceOptions test_device_options() {
  if (!validating()) return {};
  return {.on_validation_message = [](const std::string& message) { ADD_FAILURE() << message; }};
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
    try {
      static_cast<void>(
          operation_of(the_case.problem)->plan(capabilities(), {the_case.mode, variant.name}));
      cases.emplace_back(the_case).variant = variant.name;
    } catch (const Unsupported&) {
      continue;
    }
  }
  EXPECT_FALSE(cases.empty());
  return cases;
}

}  // namespace onegpu::app::test
