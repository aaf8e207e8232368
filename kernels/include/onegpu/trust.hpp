// Small known answers, by which a kernel family shows that it works on a device.
#pragma once

#include <string>
#include <vector>

#include "onegpu/device.hpp"

namespace onegpu {

struct FamilyCheck {
  std::string operation, family;
  std::string variant;      ///< The one that ran.
  DType type = DType::f32;  ///< Of B, the weights or the image.
  std::string fault;        ///< What was wrong; empty if the answer was right.
};

/// Runs every family that the device has, and one that uses matrix units in each kind of type.
/// Throws DeviceLost or OutOfMemory.
std::vector<FamilyCheck> check_families(const Device& device);

/// The plan that CommandList's call of the operation records. Unless a variant is forced, it
/// passes over kernels that spill, and over a matrix family that gives a wrong known answer. Each
/// family is run for that once a device, which waits for all work submitted so far.
Plan trusted_plan(const Device& device, const GemmProblem& problem,
                  const KernelOptions& options = {});
Plan trusted_plan(const Device& device, const ConvProblem& problem,
                  const KernelOptions& options = {});
Plan trusted_plan(const Device& device, const FilterProblem& problem,
                  const KernelOptions& options = {});

}  // namespace onegpu
