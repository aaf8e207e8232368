// Multiplies two 2x2 matrices, and prints 19, 22, 43, 50.
#include <iostream>
#include <onegpu/device.hpp>
#include <vector>

int main() try {
  const onegpu::Device device;
  const onegpu::Buffer a = device.upload(std::vector<float>{1, 2, 3, 4});
  const onegpu::Buffer b = device.upload(std::vector<float>{5, 6, 7, 8});
  const onegpu::Buffer c = device.allocate(4 * sizeof(float));

  onegpu::CommandList commands = device.commands();
  commands.gemm({.m = 2, .n = 2, .k = 2}, {.a = a, .b = b, .c = c});
  commands.submit();
  commands.wait();

  const std::vector<float> product = c.read<float>();
  std::cout << product[0] << ", " << product[1] << ", " << product[2] << ", " << product[3] << '\n';
} catch (const onegpu::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
