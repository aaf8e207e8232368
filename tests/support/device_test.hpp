// Tests on a device. The validation layer runs with its synchronization checks, and any message of
// it fails the test. ONEGPU_TEST_VALIDATION=0 is for machines that lack the layer.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "run/runner.hpp"
#include "support/cases.hpp"

namespace onegpu::app::test {

bool validating();
DeviceOptions test_device_options();
/// On a device of its own, whose capabilities are lowered.
Runner runner_with(std::function<void(Capabilities&)> restriction);

/// Expects that the case passes, and says how to run it if it does not.
Result expect_pass(Runner& runner, const Case& the_case);

/// Its tests share one device, and so its pipelines.
class DeviceTest : public testing::Test {
 public:
  static void TearDownTestSuite();

 protected:
  static Runner& runner();
  static const Capabilities& capabilities() { return runner().device().capabilities(); }
  static Result expect_pass(const Case& the_case) { return test::expect_pass(runner(), the_case); }

  /// Runs the case on these inputs, whose values repeat as needed, and expects it to pass.
  std::vector<float> output_of(Case the_case,
                               const std::map<std::string, std::vector<float>>& inputs) const;

  /// The case with each variant forced that can run it; never none.
  static std::vector<Case> with_each_variant(const Case& the_case);
  /// The case once for each family that takes it, with that family's last tile.
  static std::vector<Case> with_each_family(const Case& the_case);
  /// The same for these families. Each must take it, unless the device lacks the matrix units.
  static std::vector<Case> with_families(const Case& the_case, const std::set<std::string>& names);

  Folder folder;
};

}  // namespace onegpu::app::test
