#include "suite/binary_files.hpp"

#include <fmt/format.h>

#include <array>
#include <cstddef>

#include "model/case.hpp"

namespace onegpu::app {
namespace {

using namespace std::string_view_literals;

struct BinaryKind {
  std::string_view signature;
  std::string_view name;
  std::string_view advice = "it holds no problems that can be read";
  std::size_t offset = 0;  ///< Of the signature.
};

constexpr std::string_view unpack = "unpack it first";
constexpr std::string_view export_model = "export the model as ONNX or GGUF";
constexpr std::string_view for_image = "a filter takes a PNG, with --input image=FILE";

constexpr auto binary_kinds = std::to_array<BinaryKind>({
    {"\xFF\xD8\xFF", "a JPEG picture", for_image},
    {"\x89PNG", "a PNG picture", for_image},
    {"GIF8", "a GIF picture", for_image},
    {"WEBPVP8", "a WebP picture", for_image, 8},
    {"%PDF-", "a PDF document"},
    {"\177ELF", "a program or a library"},
    {"\x03\x02\x23\x07", "a SPIR-V module", "give it to --shader"},
    {"\x93NUMPY", "a NumPy array", "give it to --input NAME=FILE"},
    {"PK\x03\x04", "a ZIP archive, such as a workbook or a PyTorch checkpoint",
     "save a sheet as CSV, and export a model as ONNX"},
    {"\xD0\xCF\x11\xE0", "an Office document", "save the sheet as CSV"},
    {"\x1F\x8B", "a gzip archive", unpack},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive", unpack},
    {"\3757zXZ", "an xz archive", unpack},
    {"\0\0\0\0{\""sv, "a safetensors file, which has weights but no layers", export_model, 4},
    {"\0TFL3"sv, "a TensorFlow Lite model", export_model, 3},
    {"\x89HDF", "an HDF5 file", export_model},
    {"GGUF\x03", "a GGUF model", "read it with --from gguf"},
    {"\xFF\xFE", "UTF-16 text", "save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text", "save it as UTF-8"},
    {"version https://git-lfs", "a Git LFS pointer, not the file itself", "run git lfs pull"},
});

}  // namespace

void refuse_known_binary(std::string_view name, std::string_view start) {
  for (const BinaryKind& kind : binary_kinds) {
    if (start.size() > kind.offset && start.substr(kind.offset).starts_with(kind.signature)) {
      throw InputError(fmt::format("{}: is {}; {}", name, kind.name, kind.advice));
    }
  }
}

void refuse_binary(std::string_view name, std::string_view start) {
  refuse_known_binary(name, start);
  throw InputError(fmt::format(
      "{}: is a binary file of a kind that is not read; if it is meant as text, save it as UTF-8",
      name));
}

}  // namespace onegpu::app
