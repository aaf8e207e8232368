#include "support/cases.hpp"

#include "arrays/npy.hpp"
#include "files/files.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::test {

Case parse_case(std::string_view words) {
  const auto parts = split(words, ' ');
  const OperationModel& model = model_named(parts.front());
  Case the_case{.problem = model.blank, .iterations = 1};
  for (const std::string_view word : std::span(parts).subspan(1)) {
    const std::size_t equals = word.find('=');
    const auto rows = fields_for(model, word.substr(0, equals));
    if (rows.empty()) throw InputError("unknown field " + std::string(word));
    for (const Field* row : rows) {
      if (rows.size() > 1 && !has_field(the_case, *row)) continue;
      row->set(the_case, equals == std::string_view::npos ? "true" : word.substr(equals + 1));
    }
  }
  return the_case;
}

Array array_of(const Shape& shape, const std::vector<float>& values, DType element) {
  Array array(element, shape);
  for (std::uint64_t i = 0; i < array.size(); ++i) array.set(i, values[i % values.size()]);
  return array;
}

std::vector<float> values_of(const Array& array) {
  std::vector<float> values(array.size());
  array.read(0, 1, array.size(), values.data());
  return values;
}

std::string Folder::write(const std::string& name, std::string_view content) const {
  replace_file(path(name), content);
  return path(name);
}

std::string Folder::write(const std::string& name, const Array& array) const {
  return write(name, to_npy(array));
}

}  // namespace onegpu::app::test
