"""The manifests that are drafted for a bare CUDA or OpenCL file, and for an unusual shader."""

import shutil

import yaml
from harness import ROOT, ToolTest

GEMM = ["gemm", "--m", 12, "--n", 20, "--k", 24]
FILTER = ["filter", "--width", 9, "--height", 7]
SHADER = """#version 460
layout(local_size_x = 8, local_size_y = 4) in;
layout(set = SET, binding = 0) buffer C { float result[]; };
layout(binding = 1) readonly buffer A { float lhs[]; };
layout(binding = 2) readonly buffer B { float rhs[]; };
layout(push_constant) uniform P { uint K; layout(offset = 8) uint N; uint M; };
void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  if (at.x >= N || at.y >= M) return;
  float sum = 0;
  for (uint i = 0; i < K; ++i) sum += lhs[at.y * K + i] * rhs[i * N + at.x];
  result[at.y * N + at.x] = sum;
}
"""


class Drafts(ToolTest):
    def draft(self, problem, source):
        done = self.bench(*problem, "--shader", source, code=2)
        self.assertIn("draft", done.stderr)
        return done.stdout

    def assert_passes(self, draft):
        self.write("draft.yaml", draft)
        self.bench(*GEMM, "--iterations", 1, "--alone", "--shader", "draft.yaml")

    def test_a_plain_opencl_kernel_runs_from_its_draft(self):
        self.write(
            "it's mine.cl",
            """kernel void mul(global float* first, global float* second, global float* third,
                               int numARows, int numACols, int numBCols) {
              int x = get_global_id(0), y = get_global_id(1);
              if (x >= numBCols || y >= numARows) return;
              float sum = 0;
              for (int i = 0; i < numACols; ++i)
                sum += first[y * numACols + i] * second[i * numBCols + x];
              third[y * numBCols + x] = sum;
            }""",
        )
        self.assert_passes(self.draft(GEMM, "it's mine.cl"))

    def test_each_kernel_of_a_cuda_file_is_a_pass(self):
        self.write(
            "blur.cu",
            """__constant__ double coefficients[9];
            template <typename T, int Tile>
            __global__ void blur(T* dst, T* src, int imgWidth, int odd) {
              extern __shared__ T row[];
              dst[blockIdx.x] = coefficients[0];
            }
            __global__ void other(const double* mask, uchar4* out, size_t pitchOut) { blockIdx.y; }
            void launch() {}""",
        )
        first, second = yaml.safe_load(self.draft(FILTER, "blur.cu"))["passes"]
        self.assertEqual(first["template"], ["float", 16])
        self.assertEqual(first["arguments"], ["result", "image", "width", "odd"])
        self.assertEqual(first["variables"], {"coefficients": "weights"})
        self.assertEqual(first["groups"], ["ceil(height * width / 256)"])
        self.assertIn("shared_bytes", first)
        self.assertEqual(second["arguments"], ["f64(weights)", "result", "pitch"])
        self.assertEqual(second["threads"], [16, 16])

    def test_what_could_not_be_guessed_keeps_the_draft_from_running(self):
        shutil.copy(ROOT / "examples/opencl/gemm.cl", self.folder)
        self.write("draft.yaml", self.draft(GEMM, "gemm.cl"))
        error = self.bench(*GEMM, "--shader", "draft.yaml", code=2).stderr
        self.assertIn("unknown name 'bytes_of_a_tile'", error)

    def test_a_file_with_no_kernel(self):
        self.write("wide.cu", "__global__ void f() {}".encode("utf-16"))
        self.assertIn("not UTF-8", self.bench(*GEMM, "--shader", "wide.cu", code=2).stderr)
        self.write("empty.cu", "")
        self.assertIn("no __global__", self.bench(*GEMM, "--shader", "empty.cu", code=2).stderr)

    def test_a_shader_that_cannot_be_bound_runs_from_its_draft(self):
        self.write("mine.comp", SHADER.replace("SET", "1"))
        self.assert_passes(self.draft(GEMM, "mine.comp"))

    def test_a_shader_that_fails_by_the_convention_runs_from_its_draft(self):
        self.write("mine.comp", SHADER.replace("SET", "0"))
        (result,) = self.report(*GEMM, "--alone", "--shader", "mine.comp", code=1)["results"]
        reason, _, draft = result["message"].partition("This manifest may be nearer:\n")
        self.assertIn("the shader's result gets a", reason)
        self.assert_passes(draft)

    def test_a_wrong_shader_that_follows_the_convention_gets_none(self):
        source = (ROOT / "examples/shaders/gemm.comp").read_text()
        self.write("mine.comp", source.replace("c[at] = value", "c[at] = -value"))
        (result,) = self.report(*GEMM, "--alone", "--shader", "mine.comp", code=1)["results"]
        self.assertNotIn("manifest", result["message"])
