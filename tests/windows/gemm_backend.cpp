// A back end for plain f32 products, which stands in for Python under Wine.
// Usage: gemm_backend [crash | hang MARK]. With the last, it holds the file MARK until it is ended.
#include <windows.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace {

using Json = nlohmann::json;

std::filesystem::path path_of(const Json& text) { return text.get<std::string>(); }

/// The values are the end of a .npy file.
std::vector<float> load(const Json& path, int count) {
  std::vector<float> values(count);
  const std::streamsize bytes = count * sizeof(float);
  std::ifstream file(path_of(path), std::ios::binary);
  file.seekg(-bytes, std::ios::end).read(reinterpret_cast<char*>(values.data()), bytes);
  return values;
}

void save(const Json& path, const std::vector<float>& values, int m, int n) {
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (" +
                             std::to_string(m) + ", " + std::to_string(n) + ")}\n";
  std::ofstream file(path_of(path), std::ios::binary);
  file << "\x93NUMPY\x01" << '\0' << static_cast<char>(header.size()) << '\0' << header;
  file.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

Json answer(const Json& job) {
  const Json& problem = job["problem"];
  const int m = problem["m"];
  const int n = problem["n"];
  const int k = problem["k"];
  const std::vector<float> a = load(job["inputs"]["a"], m * k);
  const std::vector<float> b = load(job["inputs"]["b"], k * n);
  std::vector<float> c(m * n);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < m * n; ++i) {
    for (int term = 0; term < k; ++term) c[i] += a[i / n * k + term] * b[term * n + i % n];
    c[i] *= problem["alpha"].get<float>();
  }
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  save(job["output"], c, m, n);
  return {{"status", "done"}, {"samples_us", {time.count()}}};
}

}  // namespace

int main(int argc, char** argv) {
  const std::string fault = argc > 1 ? argv[1] : "";
  for (std::string line; std::getline(std::cin, line);) {
    if (fault == "crash") TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
    if (fault == "hang") {
      CreateFileA(argv[2], GENERIC_WRITE, 0, nullptr, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE,
                  nullptr);
      Sleep(INFINITE);
    }
    std::cout << answer(Json::parse(line)) << std::endl;
  }
}
