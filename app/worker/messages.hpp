// What a run and its worker say to each other.
//
// A request is CBOR, which unlike JSON takes a path of any bytes. It has one of these keys:
//   open   {api, index, validate, profile}; the answer is a Vulkan device's index, or else all
//          that is known of the device, or null if there is none
//   compile  cases that will be run soon; the answer is null
//   kernels  the same for single kernels
//   time   {case, choices}; the answer is the time of each, on data that is not checked
//   peaks  the answer is the device's peaks
//   run    a case; the answer is its result
// The worker writes lines of JSON, with one of these keys:
//   answer      ends a request; beside it, "spent" asks for a new worker
//   failure     ends a request with an error's text; beside it, "no_device" tells its kind
//   stage       the case has entered this stage
//   validation  a message of the validation layer
// An empty object is a sign of life.
#pragma once

#include "model/case.hpp"
#include "model/result.hpp"
#include "onegpu/capabilities.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {

Json encode(const Case& the_case);
Case decode_case(const Json& encoded);

Json encode(const Kernel& kernel);
Kernel decode_kernel(const Json& encoded);

Json encode(const DeviceInfo& device);
DeviceInfo decode_device(const Json& encoded);

Json encode(const Result& result);
Result decode_result(const Json& encoded);

}  // namespace onegpu::app
