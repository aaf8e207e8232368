#include "json_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "onegpu/error.hpp"

namespace onegpu::tuning {

void read_json(std::istream& stream, const std::string& origin, const FileKind& kind,
               const std::function<void(const Object&)>& read) {
  const auto refusal = [&](const std::string& cause) {
    return InvalidArgument(kind.field, origin + cause);
  };
  std::uint32_t version = 0;
  try {
    const Json json = Json::parse(stream);
    const Object root(json, "");
    version = root.number<std::uint32_t>("schema_version");
    if (version == 0) root.refuse("schema_version", "1 or more");
    if (version <= kind.newest_version) return read(root);
  } catch (const Json::exception& error) {
    const std::string cause = error.what();
    throw refusal(" is not " + kind.name + ":" + cause.substr(cause.find(']') + 1));
  } catch (const std::ios::failure& error) {
    throw refusal(" cannot be read: " + error.code().message());
  } catch (const std::runtime_error& error) {
    throw refusal(" is not " + kind.name + ": " + error.what());
  }
  throw refusal(" has schema_version " + std::to_string(version) +
                ", and this release reads up to " + std::to_string(kind.newest_version) +
                ": use a newer one");
}

void read_json(const std::filesystem::path& path, const FileKind& kind,
               const std::function<void(const Object&)>& read) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw InvalidArgument(
        kind.field, path.string() + " cannot be read: " + std::generic_category().message(errno));
  }
  read_json(stream, path.string(), kind, read);
}

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace onegpu::tuning
