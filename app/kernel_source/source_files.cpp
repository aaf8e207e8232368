#include "kernel_source/source_files.hpp"

#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iterator>
#include <set>
#include <sstream>

#include "files/files.hpp"
#include "model/case.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& path) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  std::string text = read_text(path.string());
  if (text.find('\0') != std::string::npos) throw InputError(path.string() + ": is not UTF-8 text");
  // It is a letter in comments in old code pages, and NVRTC takes it for the end of the file.
  std::ranges::replace(text, '\xFF', '?');
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string line_directive(std::ptrdiff_t line, const std::string& file) {
  std::ostringstream text;
  text << "\n#line " << line << ' ' << std::quoted(file) << '\n';
  return text.str();
}

std::string with_headers(const SourceFile& file, std::span<const SourceFile> files,
                         std::set<const SourceFile*>& included) {
  if (!included.insert(&file).second) return {};
  std::string whole = line_directive(1, file.name);
  const char* const start = file.text.data();
  const char* rest = start;
  for (const Token token : tokens_of(file.text)) {
    const auto header =
        std::ranges::find(files, header_named_by(token).value_or(""), &SourceFile::name);
    if (header == files.end() || header->is_library) continue;
    whole.append(rest, static_cast<std::size_t>(token.data() - rest));
    whole += with_headers(*header, files, included);
    rest = token.data() + token.size();
    whole += line_directive(1 + std::count(start, rest, '\n'), file.name);
  }
  return whole.append(rest, start + file.text.size());
}

}  // namespace

std::vector<SourceFile> read_sources(const std::string& path,
                                     std::span<const std::string> include_folders) {
  std::vector<SourceFile> files{{path, text_of(path)}};
  std::vector<fs::path> paths{path};
  std::set<fs::path> seen{fs::weakly_canonical(path)};
  for (std::size_t i = 0; i < files.size(); ++i) {
    const SourceFile includer = files[i];
    std::vector<fs::path> folders{paths[i].parent_path()};
    folders.insert(folders.end(), include_folders.begin(), include_folders.end());
    for (const Token token : tokens_of(includer.text)) {
      const auto header = header_named_by(token);
      if (!header) continue;
      const auto found = std::ranges::find_if(folders, [&](const fs::path& folder) {
        std::error_code absent;
        return fs::is_regular_file(folder / *header, absent);
      });
      if (found == folders.end() || !seen.insert(fs::canonical(*found / *header)).second) continue;
      paths.push_back(*found / *header);
      files.push_back({std::string(*header), text_of(paths.back()),
                       includer.is_library || found != folders.begin()});
    }
  }
  return files;
}

std::vector<Token> own_tokens(std::span<const SourceFile> files) {
  std::vector<Token> tokens;
  for (const SourceFile& file : files) {
    if (!file.is_library) std::ranges::copy(tokens_of(file.text), std::back_inserter(tokens));
  }
  return tokens;
}

std::string as_one_text(std::span<const SourceFile> files) {
  std::set<const SourceFile*> included;
  return with_headers(files.front(), files, included);
}

std::uint64_t hash_of(std::span<const SourceFile> files, std::uint64_t seed) {
  for (const SourceFile& file : files)
    seed = XXH3_64bits_withSeed(file.text.data(), file.text.size(), seed);
  return seed;
}

std::optional<std::string_view> header_named_by(Token token) {
  if (!is_directive(token) || !trim(token.substr(1)).starts_with("include")) return std::nullopt;
  const std::size_t open = token.find_first_of("<\"");
  if (open == Token::npos) return std::nullopt;
  return token.substr(open + 1, token.find_first_of(">\"", open + 1) - open - 1);
}

}  // namespace onegpu::app
