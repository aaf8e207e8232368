// Convolves a 3x3 image with a 2x2 kernel, and prints -4, -4, -4, -4.
#include <iostream>
#include <onegpu/device.hpp>
#include <vector>

int main() try {
  const onegpu::Device device;
  const onegpu::Buffer x = device.upload(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9});
  const onegpu::Buffer w = device.upload(std::vector<float>{1, 0, 0, -1});
  const onegpu::Buffer y = device.allocate(4 * sizeof(float));
  const onegpu::ConvProblem problem{
      .in_channels = 1, .height = 3, .width = 3, .out_channels = 1, .kernel_h = 2, .kernel_w = 2};

  onegpu::CommandList commands = device.commands();
  commands.conv(problem, {.x = x, .w = w, .y = y});
  commands.submit();
  commands.wait();

  const std::vector<float> image = y.read<float>();
  std::cout << image[0] << ", " << image[1] << ", " << image[2] << ", " << image[3] << '\n';
} catch (const onegpu::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
