// A product as MUL_MAT, MUL_MAT_ID or OUT_PROD. ggml's first operand is our B.
#include <algorithm>
#include <utility>

#include "ggml/call.hpp"
#include "ggml/epilogue.hpp"
#include "ggml/precision.hpp"

namespace onegpu::app::ggml {
namespace {

/// Matrices as they are stored. All numbers count elements.
struct Matrices {
  std::int64_t columns, rows, count, row_step, matrix_step;

  [[nodiscard]] bool dense() const {
    return row_step == columns && (count == 1 || matrix_step == rows * columns);
  }
  [[nodiscard]] std::int64_t start(std::int64_t matrix, std::int64_t row) const {
    return matrix * matrix_step + row * row_step;
  }
};

/// Bytes of 0xff are NaN in every float, so it shows if the padding is used.
Bytes with_padding(const Bytes& dense, const Matrices& stored, ggml_type type, std::size_t size) {
  Bytes padded(size, std::byte{0xff});
  const std::size_t row_bytes = ggml_row_size(type, stored.columns);
  for (std::int64_t row = 0; row < stored.count * stored.rows; ++row) {
    const std::int64_t start = stored.start(row / stored.rows, row % stored.rows);
    std::copy_n(&dense.at(row * row_bytes), row_bytes, &padded.at(ggml_row_size(type, start)));
  }
  return padded;
}

ggml_tensor* add_matrices(Call& call, const std::string& name, ggml_type type,
                          const Matrices& stored) {
  if (stored.dense()) return call.input(name, type, {stored.columns, stored.rows, stored.count});
  // ggml wants room for a dense tensor of a view's sizes, also where the matrices overlap.
  const std::int64_t elements = std::max(stored.start(stored.count - 1, stored.rows),
                                         stored.columns * stored.rows * stored.count);
  ggml_tensor* memory = call.input(name, type, {elements}, [=, job = &call.job()] {
    return with_padding(job->read_input(name, type), stored, type, ggml_row_size(type, elements));
  });
  const std::int64_t matrix_step =
      stored.count > 1 ? stored.matrix_step : stored.rows * stored.row_step;
  return ggml_view_3d(call.context(), memory, stored.columns, stored.rows, stored.count,
                      ggml_row_size(type, stored.row_step), ggml_row_size(type, matrix_step), 0);
}

/// `count` matrices that each have `lines` runs of k terms, or the transposes of such.
ggml_tensor* add_factor(Call& call, const std::string& name, std::int64_t lines, bool term_by_term,
                        std::int64_t count) {
  const Job& job = call.job();
  const std::int64_t step = job.size("stride_" + name);
  Matrices stored{job.size("k"), lines, step == 0 ? 1 : count, job.size("ld" + name), step};
  if (term_by_term) std::swap(stored.columns, stored.rows);
  const ggml_type type = job.type("dtype_" + name);
  const bool widened = name == "a" && call.form() == Form::f32_activations;
  return add_matrices(call, name, widened ? GGML_TYPE_F32 : type, stored);
}

/// ggml multiplies only runs of terms, so this copy is part of its time.
ggml_tensor* transposed(const Call& call, ggml_tensor* matrices) {
  return ggml_cont(call.context(), ggml_transpose(call.context(), matrices));
}

ggml_tensor* add_weights(Call& call, std::int64_t count) {
  const bool term_by_term = !call.job().flag("trans_b");
  ggml_tensor* b = add_factor(call, "b", call.job().size("n"), term_by_term, count);
  return term_by_term ? transposed(call, b) : b;
}

ggml_tensor* add_batch_sums(Call& call) {
  const Job& job = call.job();
  const std::int64_t batch = job.size("batch");
  ggml_tensor* a = add_factor(call, "a", job.size("m"), job.flag("trans_a"), batch);
  // Only its first operand can be shared by a batch.
  if (a->ne[2] < batch) a = ggml_repeat_4d(call.context(), a, a->ne[0], a->ne[1], batch, 1);
  if (job.flag("trans_a") && !job.flag("trans_b") && call.form() == Form::as_given) {
    return ggml_out_prod(call.context(), add_factor(call, "b", job.size("n"), true, batch), a);
  }
  if (job.flag("trans_a")) a = transposed(call, a);
  ggml_tensor* sums = ggml_mul_mat(call.context(), add_weights(call, batch), a);
  request_precision(sums, job);
  return sums;
}

ggml_tensor* add_routed_sums(Call& call, ggml_tensor* ids) {
  const Job& job = call.job();
  const std::int64_t rows = job.flag("a_per_expert") ? job.size("experts_used") : 1;
  const std::int64_t step = job.size("lda");
  const ggml_type type = call.form() == Form::as_given ? job.type("dtype_a") : GGML_TYPE_F32;
  ggml_tensor* a =
      add_matrices(call, "a", type, {job.size("k"), rows, job.size("m"), step, rows * step});
  const Sizes sizes{job.size("n"), ids->ne[0], ids->ne[1]};
  ggml_context* context = call.context();
  // ggml leaves it undefined what a token gets that names an expert twice. So each use is a token.
  if (job.repeats_an_expert()) {
    const std::int64_t uses = ggml_nelements(ids);
    a = ggml_repeat_4d(context, a, a->ne[0], ids->ne[0], ids->ne[1], 1);
    a = ggml_reshape_3d(context, a, a->ne[0], 1, uses);
    ids = ggml_reshape_2d(context, ids, 1, uses);
  }
  ggml_tensor* sums = ggml_mul_mat_id(context, add_weights(call, job.size("experts")), a, ids);
  request_precision(sums, job);
  return job.repeats_an_expert() ? ggml_reshape_3d(context, sums, sizes[0], sizes[1], sizes[2])
                                 : sums;
}

}  // namespace

ggml_tensor* add_product(Call& call) {
  const Job& job = call.job();
  ggml_context* context = call.context();
  const std::int64_t experts = job.size("experts");
  ggml_tensor* ids =
      experts > 0 ? call.input("ids", GGML_TYPE_I32, {job.size("experts_used"), job.size("m")})
                  : nullptr;
  ggml_tensor* result = experts > 0 ? add_routed_sums(call, ids) : add_batch_sums(call);
  result = scaled(call, result, job.number("alpha"));
  if (job.has_input("c")) {
    ggml_tensor* c = call.input("c", GGML_TYPE_F32, {result->ne, result->ne + GGML_MAX_DIMS});
    result = ggml_add(context, result, scaled(call, c, job.number("beta")));
  }
  if (job.has_input("bias")) {
    ggml_tensor* bias =
        call.input("bias", GGML_TYPE_F32, {job.size("n"), std::max<std::int64_t>(experts, 1)});
    result =
        experts > 0 ? ggml_add_id(context, result, bias, ids) : ggml_add(context, result, bias);
  }
  return stored_as(call, activated(call, result), "dtype_c");
}

}  // namespace onegpu::app::ggml
