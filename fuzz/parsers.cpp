#include "parsers.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "arrays/npy.hpp"
#include "backend/job.hpp"
#include "calibrate/stored_profile.hpp"
#include "calibrate/timings_file.hpp"
#include "candidate/job_folder.hpp"
#include "kernel_source/host_code.hpp"
#include "kernel_source/signatures.hpp"
#include "onegpu/error.hpp"
#include "onegpu/profile.hpp"
#include "ops/filter/png.hpp"
#include "platform/temporary_folder.hpp"
#include "report/formats.hpp"
#include "report/journal.hpp"
#include "report/json.hpp"
#include "round_trip.hpp"
#include "sanitizer/instrument.hpp"
#include "shader/draft.hpp"
#include "shader/expression.hpp"
#include "shader/parameters.hpp"
#include "tuning_file.hpp"

namespace onegpu::app {
namespace {

constexpr GemmProblem some_gemm{.m = 8, .n = 8, .k = 8};

const std::filesystem::path& folder() {
  static const TemporaryFolder only;
  return only.path();
}

/// Returns its path.
std::string as_file(const std::string& name, const std::string& bytes) {
  std::ofstream(folder() / name, std::ios::binary) << bytes;
  return (folder() / name).string();
}

void require_same(const std::string& written, const std::string& written_again) {
  if (written != written_again) throw std::logic_error(written + "comes back as\n" + written_again);
}

void read_array(const std::string& bytes) {
  read_npy(as_file("a.npy", bytes), {.name = "a", .element = DType::f16, .shape = {2, 3}});
}

void read_picture(const std::string& bytes) {
  const std::string path = as_file("image.png", bytes);
  Shape shape = png_size(path);
  const bool as_grey = shape[1] % 2 == 1;
  if (!as_grey) shape.push_back(4);
  read_png(path, {.name = "image", .element = as_grey ? DType::f32 : DType::u8, .shape = shape});
}

void read_and_write_report(const std::string& bytes) {
  const Report report = read_journal(as_file("report.json", bytes));
  for (const auto write : {to_csv, to_junit, to_benchmark_json}) write(report);
  const std::string json = to_json(report);
  try {
    require_same(json, to_json(parse_report(json, "it")));
  } catch (const InputError& error) {
    throw std::logic_error(json + error.what());
  }
}

void read_and_write_tuning(const std::string& bytes) {
  tuning::to_json(tuning::read(as_file("tuning.json", bytes)));
}

void read_and_use_profile(const std::string& bytes) {
  const auto stored = read_stored_profile(as_file("profile.json", bytes), {});
  try {
    plan(some_gemm, {.profile = std::make_shared<Profile>(stored.value().profile)});
  } catch (const Unsupported&) {
    return;  // It names every variant as failed.
  }
}

void read_and_write_timings(const std::string& bytes) {
  timings_text(read_timings(as_file("timings.json", bytes)));
}

void read_jobs(const std::string& bytes) {
  as_file("jobs.json", bytes);
  static_cast<void>(JobFolder(folder().string()).as_exported({some_gemm}));
}

void read_manifest(const std::string& bytes) {
  for (const char* source : {"a.comp", "a.cu", "a.cl"}) as_file(source, "");
  const Manifest manifest = manifest_of(as_file("manifest.yaml", bytes));
  if (is_for_operation(manifest, {some_gemm})) combinations(manifest, {some_gemm});
}

void evaluate_expression(const std::string& text) {
  // A manifest's names are checked before anything of it is evaluated.
  static const auto known = names_for(model_of(some_gemm));
  for (const std::string& name : names_in(text)) {
    if (!known.contains(name)) throw InputError("unknown name");
  }
  static_cast<void>(Scope(some_gemm).macro_text({text}));
  static_cast<void>(Scope(some_gemm).number({text}));
}

void read_kernel_source(const std::string& text) {
  const std::vector<SourceFile> files{{"source", text}};
  as_one_text(files);
  has_lasting_variable(files);
  for (const Dialect dialect : {Dialect::cuda, Dialect::opencl}) {
    if (without_host_code(files, dialect, "").files.at(0).text.size() != text.size()) {
      throw std::logic_error("blanking the host's code has moved the rest");
    }
  }
  for (const Api api : {Api::cuda, Api::opencl}) {
    draft_for_kernels(files, api, *operation_of(some_gemm));
  }
}

void read_and_instrument_spirv(const std::string& bytes) {
  const std::vector<std::uint32_t> code = spirv_words(bytes);
  draft_for_shader("a.spv", reflect(code), *operation_of(some_gemm));
  sanitizer::Surroundings around;
  around.written = {false, true};
  around.buffers = {{{0, 0}, 0}, {{0, 1}, 1}};
  around.log_binding = 2;
  sanitizer::instrument(code, around);
}

template <typename Refusal>
Parser refusing_with(void (*read)(const std::string&)) {
  return [read](const std::string& bytes) {
    try {
      read(bytes);
      return true;
    } catch (const Refusal&) {
      return false;
    }
  };
}

/// Without a format, it is detected.
Parser importer_of(std::string_view format) {
  return [format](const std::string& bytes) { return check_round_trip(bytes, format); };
}

}  // namespace

const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> all{
      {"suite", importer_of("")},
      {"table", importer_of("csv")},
      {"benchdnn", importer_of("benchdnn")},
      {"log", importer_of("rocblas")},
      {"gguf", importer_of("gguf")},
      {"pytorch", importer_of("pytorch")},
      {"npy", refusing_with<InputError>(read_array)},
      {"png", refusing_with<InputError>(read_picture)},
      {"report", refusing_with<InputError>(read_and_write_report)},
      {"tuning", refusing_with<InvalidArgument>(read_and_write_tuning)},
      {"profile", refusing_with<InputError>(read_and_use_profile)},
      {"timings", refusing_with<InputError>(read_and_write_timings)},
      {"jobs", refusing_with<InputError>(read_jobs)},
      {"answer", refusing_with<Error>([](const std::string& line) { parse_answer(line); })},
      {"manifest", refusing_with<InputError>(read_manifest)},
      {"expression", refusing_with<InputError>(evaluate_expression)},
      {"source", refusing_with<InputError>(read_kernel_source)},
      {"spirv", refusing_with<InputError>(read_and_instrument_spirv)},
  };
  return all;
}

}  // namespace onegpu::app
