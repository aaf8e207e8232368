#include "import/layers/product.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace onegpu::app {
namespace {

/// An operand's last two axes.
struct Matrix {
  std::uint64_t rows = 0, columns = 0, row_stride = 0, column_stride = 0;
};

Matrix matrix_of(const StridedTensor& operand) {
  const std::size_t last = operand.sizes.size() - 1;
  return {operand.sizes[last - 1], operand.sizes[last], operand.strides[last - 1],
          operand.strides[last]};
}

/// From row to row, where the matrix is row-major.
std::optional<std::uint64_t> leading_dimension(const Matrix& m) {
  if (m.columns > 1 && m.column_stride != 1) return std::nullopt;
  if (m.rows == 1) return m.columns;
  return m.row_stride >= m.columns ? std::optional(m.row_stride) : std::nullopt;
}

Matrix flipped(const Matrix& m) { return {m.columns, m.rows, m.column_stride, m.row_stride}; }

/// Gives the operand strides that a GEMM can take, and two axes or more. A vector gets its other
/// axis at `new_axis`.
void normalize(StridedTensor& operand, char name, int new_axis, ImportedRow& row) {
  if (operand.sizes.empty()) throw InputError(fmt::format("{} has no axis", name));
  if (std::ranges::count(operand.sizes, 0) > 0) {
    throw CannotRun("an empty product is not supported");
  }
  if (operand.strides.size() != operand.sizes.size()) {
    operand.strides = dense_strides(operand.sizes);
  }
  if (operand.sizes.size() == 1) {
    operand.sizes.insert(operand.sizes.begin() + new_axis, 1);
    operand.strides.insert(operand.strides.begin() + new_axis, 1);
  }
  const Matrix matrix = matrix_of(operand);
  if (leading_dimension(matrix) || leading_dimension(flipped(matrix))) return;
  row.note(fmt::format("{} is dense here, not of the strides {}", name,
                       fmt::join(operand.strides, "x")));
  operand.strides = dense_strides(operand.sizes);
}

/// A stride of 0 broadcasts that operand.
struct BatchAxis {
  std::uint64_t size = 1, stride_a = 0, stride_b = 0;
};

/// The innermost comes first. Axes of size 1 are left out.
std::vector<BatchAxis> batch_axes(const StridedTensor& a, const StridedTensor& b) {
  std::vector<BatchAxis> axes;
  for (std::size_t from_end = 3; from_end <= std::max(a.sizes.size(), b.sizes.size()); ++from_end) {
    const auto axis_of =
        [&](const StridedTensor& operand) -> std::pair<std::uint64_t, std::uint64_t> {
      if (from_end > operand.sizes.size()) return {1, 0};
      const std::size_t axis = operand.sizes.size() - from_end;
      return {operand.sizes[axis], operand.sizes[axis] == 1 ? 0 : operand.strides[axis]};
    };
    const auto [size_a, stride_a] = axis_of(a);
    const auto [size_b, stride_b] = axis_of(b);
    if (size_a != size_b && std::min(size_a, size_b) != 1) {
      throw InputError(fmt::format("the batch sizes {} and {} do not broadcast", size_a, size_b));
    }
    if (size_a > 1 || size_b > 1) axes.push_back({std::max(size_a, size_b), stride_a, stride_b});
  }
  return axes;
}

/// Makes one axis of neighbours that step through both operands evenly.
std::vector<BatchAxis> joined(const std::vector<BatchAxis>& axes) {
  std::vector<BatchAxis> fewer;
  for (const BatchAxis& outer : axes) {
    BatchAxis* inner = fewer.empty() ? nullptr : &fewer.back();
    if (inner != nullptr && outer.stride_a == checked_product(inner->stride_a, inner->size) &&
        outer.stride_b == checked_product(inner->stride_b, inner->size)) {
      inner->size = checked_product(inner->size, outer.size);
    } else {
      fewer.push_back(outer);
    }
  }
  return fewer;
}

/// Where the As that share a B follow each other in memory, they are one taller matrix.
void fold_into_rows(std::vector<BatchAxis>& axes, Matrix& a) {
  if (axes.empty() || axes.front().stride_b != 0 || !leading_dimension(a)) return;
  const BatchAxis shared = axes.front();
  const std::uint64_t row_stride = a.rows == 1 ? shared.stride_a : a.row_stride;
  if (row_stride < a.columns || shared.stride_a != checked_product(a.rows, row_stride)) return;
  a = {checked_product(a.rows, shared.size), a.columns, row_stride, a.column_stride};
  axes.erase(axes.begin());
}

void set_layout(const Matrix& matrix, bool prefer_transposed, char name, ImportedRow& row) {
  const auto by_rows = leading_dimension(matrix);
  const auto by_columns = leading_dimension(flipped(matrix));
  const bool is_transposed = by_columns && (prefer_transposed || !by_rows);
  if (is_transposed) row.set(fmt::format("trans_{}", name), "true");
  row.set(fmt::format("ld{}", name), (is_transposed ? by_columns : by_rows).value_or(0));
}

}  // namespace

Sizes dense_strides(const Sizes& sizes) {
  Sizes strides(sizes.size(), 1);
  for (std::size_t axis = sizes.size(); axis-- > 1;) {
    strides[axis - 1] = checked_product(strides[axis], sizes[axis]);
  }
  return strides;
}

StridedTensor transposed(StridedTensor operand) {
  const std::size_t rank = operand.sizes.size();
  if (rank < 2) throw InputError("a tensor of fewer than two axes has no transpose");
  if (operand.strides.size() != rank) operand.strides = dense_strides(operand.sizes);
  std::swap(operand.sizes[rank - 1], operand.sizes[rank - 2]);
  std::swap(operand.strides[rank - 1], operand.strides[rank - 2]);
  operand.transposed = !operand.transposed;
  return operand;
}

void set_product(StridedTensor a, StridedTensor b, ImportedRow& row) {
  normalize(a, 'A', 0, row);
  normalize(b, 'B', 1, row);
  Matrix left = matrix_of(a);
  const Matrix right = matrix_of(b);
  if (left.columns != right.rows) {
    throw InputError(fmt::format("k is {} in A and {} in B", left.columns, right.rows));
  }
  std::vector<BatchAxis> axes = joined(batch_axes(a, b));
  if (b.sizes.size() == 2 || axes.size() > 1) fold_into_rows(axes, left);
  row.set("m", left.rows);
  row.set("n", right.columns);
  row.set("k", left.columns);
  set_layout(left, a.transposed, 'a', row);
  set_layout(right, b.transposed, 'b', row);
  if (axes.empty()) return;
  row.set("batch", axes[0].size);
  row.set("stride_a", axes[0].stride_a);
  row.set("stride_b", axes[0].stride_b);
  std::uint64_t calls = 1;
  for (std::size_t i = 1; i < axes.size(); ++i) calls = checked_product(calls, axes[i].size);
  if (calls == 1) return;
  row.repeat(calls);
  row.note(fmt::format("its batch axes have no one stride, so it counts as {} calls", calls));
}

void set_experts(std::uint64_t experts, std::uint64_t used, bool a_per_expert, ImportedRow& row) {
  row.set("experts", experts);
  row.set("experts_used", used);
  if (a_per_expert && used > 1) row.set("a_per_expert", "true");
}

void set_addend(const Sizes& sizes, const Word& beta, std::uint64_t columns, ImportedRow& row) {
  std::uint64_t elements = 1;
  for (const std::uint64_t size : sizes) elements = checked_product(elements, size);
  const bool is_one_row = elements == columns && (sizes.empty() || sizes.back() == columns);
  if (is_one_row && parse_at(beta, "beta", parse_real) == 1) return row.set("bias", "true");
  row.set("beta", beta);
}

}  // namespace onegpu::app
