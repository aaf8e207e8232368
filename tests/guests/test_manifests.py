"""Users' shaders, run through manifests."""

import shutil

from harness import ROOT, ToolTest

GEMM = ["gemm", "--m", 12, "--n", 20, "--k", 24, "--iterations", 1]
PLAIN = (ROOT / "examples/shaders/gemm.comp").read_text()
# It adds half of the terms to C, so it is right only after a clearing and in two passes.
ACCUMULATING = """#version 460
layout(local_size_x = 8) in;
layout(set = 1, binding = 5) readonly buffer A { float a[]; };
layout(binding = 3) readonly buffer B { float b[]; };
layout(binding = 0) buffer C { float c[]; };
layout(constant_id = 7) const float SCALE = 3;
layout(constant_id = 8) const bool ON = false;
layout(push_constant) uniform P { int minus_one; uvec2 wide; float half_k; } p;
void main() {
  uint k = p.wide.x, n = p.wide.y, row = gl_WorkGroupID.y, column = gl_GlobalInvocationID.x;
  if (column >= n || !ON || p.minus_one != -1 || gl_NumWorkGroups.z != 1) return;
  for (uint i = HALF * uint(p.half_k); i < (HALF + 1) * uint(p.half_k); ++i) {
    c[row * n + column] += SCALE * a[row * k + i] * b[i * n + column];
  }
}
"""
TWO_HALVES = """
passes:
  - &half
    source: add.comp
    entry: add
    defines: {HALF: 0}
    buffers: {0: c, 3: b, 1.5: a}
    push: [-1, uint64(n * pow(2, 32) + k), float(k / 2)]
    spec: {7: 1, 8: true}
    groups: [max(ceil(n / 8), 1), m]
    clear: c
  - {<<: *half, defines: {HALF: 1}, clear: []}
"""


class ManifestTest(ToolTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/manifests", self.folder / "m")

    def guests(self, shader, *more, code=0):
        results = self.report(*GEMM, "--alone", "--shader", shader, *more, code=code)["results"]
        return {result["id"].partition("/shader=")[2]: result for result in results}

    def statuses(self, shader, *more, code=0):
        return {name: r["status"] for name, r in self.guests(shader, *more, code=code).items()}


class Running(ManifestTest):
    def test_ctrl_c_ends_a_compiler_that_hangs(self):
        compiler = self.write("glslang", "#!/bin/sh\nkill -INT $PPID\nsleep 3600\n")
        compiler.chmod(0o755)
        shader = ("--shader", ROOT / "examples/shaders/gemm.comp")
        self.bench(*GEMM, *shader, env={"ONEGPU_GLSLANG": str(compiler)}, code=130)

    def test_the_examples_pass_under_validation(self):
        for name, more, cases in [
            ("specialized", [], 4),
            ("split-k", [], 2),
            ("engine", ["--trans-b", "--dtype", "f16", "--alpha", -2, "--ldb", 30], 1),
            ("addresses", ["--alpha", 0.5, "--beta", -1], 1),
        ]:
            with self.subTest(name):
                results = self.guests(f"m/{name}.yaml", "--validate", *more).values()
                self.assertEqual(
                    [(r["status"], r["message"]) for r in results], [("passed", "")] * cases
                )

    def test_a_sweep_ends_in_a_ranking_beside_our_kernel(self):
        done = self.bench(*GEMM, "--shader", "m/split-k.yaml", "--json", "r.json")
        results = self.report("merge", "r.json")["results"]
        ours, *theirs = results
        ends = [f"/shader=split-k.yaml/SLICES={slices}/TILE=8" for slices in (2, 4)]
        self.assertEqual([r["id"] for r in theirs], [ours["id"] + end for end in ends])
        self.assertEqual([r["scratch_bytes"] for r in theirs], [4 * 240 * 2, 4 * 240 * 4])
        rows = done.stdout.partition("rank")[2].splitlines()[1:4]
        for row, result in zip(
            rows, sorted(results, key=lambda r: r["timing"]["median_us"]), strict=True
        ):
            self.assertIn(result["guest"]["name"] if "guest" in result else "ours", row)
            ratio = result["timing"]["median_us"] / ours["timing"]["median_us"]
            self.assertAlmostEqual(float(row.split()[-1]) / ratio, 1, delta=0.01)

    def test_a_cases_command_runs_that_combination_alone(self):
        case = self.guests("m/split-k.yaml", "--define", "SLICES=k/8")[
            "split-k.yaml/SLICES=3/TILE=8"
        ]
        again = self.report(*case["command"].split()[1:], "--dry-run")["results"]
        self.assertEqual([result["id"] for result in again[1:]], [case["id"]])

    def test_requirements_and_other_operations_are_unsupported(self):
        results = self.guests("m/split-k.yaml", "--define", "SLICES=4,5")
        self.assertEqual([r["status"] for r in results.values()], ["passed", "unsupported"])
        self.assertIn(
            "split-k.yaml:6:5: it requires k % SLICES == 0", [*results.values()][1]["message"]
        )
        conv = ("run", "smoke", "--select", "conv/*", "--alone", "--shader", "m/split-k.yaml")
        self.assertIn("another operation", self.report(*conv, code=3)["results"][0]["message"])

    def test_a_shader_that_never_ran_is_no_success(self):
        odd = ["gemm", "--m", 8, "--n", 8, "--iterations", 1, "--shader", "m/split-k.yaml"]
        done = self.bench(*odd, "--k", 33, "--junit", "r.xml", code=3)
        self.assertIn("shader=split-k.yaml never ran", done.stdout)
        self.assertIn('<error message="shader=split-k.yaml never ran', self.read("r.xml"))
        self.assertNotIn("never ran", self.bench(*odd, "--k", "33,34").stdout)

    def test_a_binding_may_be_declared_twice(self):
        alias = "layout(binding = 0) readonly buffer Wide { vec4 wide[]; };\nvoid main"
        self.write("mine.comp", PLAIN.replace("void main", alias))
        self.assertEqual(self.statuses("mine.comp", "--validate"), {"mine.comp": "passed"})
        self.write(
            "mine.comp",
            PLAIN.replace("void main", "layout(binding = 0) uniform U { int u; };\nvoid main"),
        )
        self.assertIn("two kinds", self.bench(*GEMM, "--shader", "mine.comp", code=2).stderr)

    def test_a_manifest_for_the_forward_direction_does_not_run_backward(self):
        source = ROOT / "examples/shaders/conv.comp"
        self.write("c.yaml", f"passes: [{{source: {source}, buffers: [x, w, y, bias, residual]}}]")
        conv = ("conv", "--in-channels", 2, "--out-channels", 2, "--height", 3, "--width", 3)
        more = ("--kernel", 1, "--direction", "forward,backward-data", "--iterations", 1)
        results = self.report(*conv, *more, "--alone", "--shader", "c.yaml")["results"]
        self.assertEqual([result["status"] for result in results], ["passed", "unsupported"])

    def test_a_combination_that_does_not_compile_costs_one_case(self):
        self.write("mine.comp", PLAIN + "#if SIZE == 2\n#error too big\n#endif\n")
        results = self.guests("mine.comp", "--define", "SIZE=1,2,3", code=3)
        self.assertEqual([r["status"] for r in results.values()], ["passed", "error", "passed"])
        self.assertIn("too big", results["mine.comp/SIZE=2"]["message"])

    def test_sets_constants_wide_words_and_clearing(self):
        self.write("add.comp", ACCUMULATING)
        self.write("add.yaml", TWO_HALVES)
        self.assertEqual(self.statuses("add.yaml", "--validate"), {"add.yaml": "passed"})
        self.assertEqual(
            self.statuses("add.yaml", "--ldc", 21, code=3), {"add.yaml": "unsupported"}
        )
        self.write("add.yaml", TWO_HALVES.replace("clear: c", "clear: []"))
        self.assertEqual(self.statuses("add.yaml", code=1), {"add.yaml": "failed"})

    def test_a_subgroup_size_is_given_or_refused(self):
        subgroups = "#extension GL_KHR_shader_subgroup_basic : require\n#if defined(DTYPE_F16)"
        source = PLAIN.replace("#if defined(DTYPE_F16)", subgroups, 1)
        self.write(
            "s.comp",
            source.replace("c[at] = value", "c[at] = value * (gl_SubgroupSize / float(LANES))"),
        )
        self.write("s.yaml", "passes: [{source: s.comp, subgroup_size: LANES}]")
        statuses = self.statuses("s.yaml", "--define", "LANES=4,8,16,32,1024", "--validate")
        self.assertEqual(set(statuses.values()), {"passed", "unsupported"})
        self.assertEqual(statuses["s.yaml/LANES=1024"], "unsupported")

    def test_more_pinned_subgroups_than_the_device_allows_are_refused(self):
        self.write(
            "s.comp", PLAIN.replace("_x = 8, local_size_y = 8", "_x = 32, local_size_y = 32")
        )
        self.write("s.yaml", "passes: [{source: s.comp, subgroup_size: 4}]")
        result = self.guests("s.yaml", code=3)["s.yaml"]
        self.assertIn("maxComputeWorkgroupSubgroups", result["message"])

    def test_hlsl_with_its_own_entry_point(self):
        self.write(
            "one.hlsl",
            "[[vk::binding(0)]] RWStructuredBuffer<float> a;\n"
            "[[vk::binding(1)]] RWStructuredBuffer<float> b;\n"
            "[[vk::binding(2)]] RWStructuredBuffer<float> c;\n"
            "[numthreads(1, 1, 1)] void Multiply(uint3 id : SV_DispatchThreadID) {\n"
            "  float sum = 0;\n"
            "  for (uint i = 0; i < DEPTH; ++i) sum += a[id.y * DEPTH + i] * b[i * WIDTH + id.x];\n"
            "  c[id.y * WIDTH + id.x] = sum;\n}\n",
        )
        self.write(
            "one.yml",
            "passes: [{source: one.hlsl, entry: Multiply, defines: {DEPTH: k, WIDTH: n}}]",
        )
        self.assertEqual(self.statuses("one.yml"), {"one.yml": "passed"})

    def test_two_shaders_of_one_name_have_ids_and_hashes_of_their_own(self):
        self.write("old/v/gemm.comp", PLAIN)
        self.write("new/v/gemm.comp", PLAIN.replace("local_size_x = 8", "local_size_x = 4"))
        results = self.guests("old/v/gemm.comp", "--shader", "new/v/gemm.comp")
        self.assertEqual(list(results), ["old/v/gemm.comp", "new/v/gemm.comp"])
        old, new = (result["guest"]["hash"] for result in results.values())
        self.assertNotEqual(old, new)
        self.assertEqual(self.guests("old/v/gemm.comp")["gemm.comp"]["guest"]["hash"], old)

    def test_default_constants_are_pointed_out(self):
        constant = "layout(constant_id = 3) const uint RELU = 1;"
        self.write("mine.comp", PLAIN.replace("const uint RELU = 1;", constant))
        message = self.guests("mine.comp")["mine.comp"]["message"]
        self.assertIn("default values of its specialization constants (3 = 1)", message)

    def test_variants_and_tune_take_shaders(self):
        sweep = ("--shader", "m/split-k.yaml", "--define", "SLICES=4,5")
        listed = self.bench("variants", *GEMM[:7], *sweep).stdout
        self.assertRegex(listed, r"shader=split-k.yaml/SLICES=4/TILE=8 +yes +2 +3840")
        self.assertRegex(listed, r"shader=split-k.yaml/SLICES=5/TILE=8 +no +.*requires")
        wrong = (
            (ROOT / "examples/shaders/filter.comp")
            .read_text()
            .replace("void main() {", "void main() { return;")
        )
        self.write("idle.comp", wrong)
        self.write(
            "s.yaml", "cases: [{op: filter, width: 8, height: 8, radius: 9, shader: idle.comp}]"
        )
        done = self.bench("tune", "s.yaml", "--iterations", 1, code=1)
        self.assertRegex(done.stdout, r"failed: filter/.*/shader=idle.comp")

    def test_a_resumed_run_sees_a_change_in_an_include(self):
        run = (
            *GEMM,
            "--trans-b",
            "--alone",
            "--shader",
            "m/engine.yaml",
            "--json",
            "r.json",
            "--resume",
        )
        self.bench(*run)
        self.assertIn("1 of 1", self.bench(*run).stderr)
        include = self.read("m/include/elements.glsl")
        self.write("m/include/elements.glsl", include.replace("binding = 1", "binding = 0"))
        self.bench(*run, code=1)


class Mistakes(ManifestTest):
    def test_each_has_its_file_line_and_cause(self):
        good = self.read("m/split-k.yaml")
        for right, wrong, line, cause in [
            ("scratch:", "scrach:", 7, "scratch"),
            ("4 * m * n", "4 * m * nn", 7, "unknown name 'nn'"),
            ("4 * m * n", "4 * m * ", 7, "is not an expression"),
            ("k % SLICES == 0", "k % SLICES = 0", 6, "is not an expression"),
            ("k % SLICES == 0", "k.constructor", 6, "unknown name 'constructor'"),
            ("source: split.comp", "source: splat.comp", 9, "there is no m/splat.comp"),
            ("[a, b, partial]", "[a, b, partal]", 10, "unknown buffer 'partal'"),
            ("[a, b, partial]", "[a, b]", 9, "binding 2, which 'buffers' lacks"),
            ("[a, b, partial]", "[a, b, {uniform: m}]", 9, "is given a uniform block"),
            ("[m, n, k]", "[m, n, k / 5]", 11, "is 4.8"),
            ("[m, n, k]", "[m, n, dtype + 1]", 11, "is not a number"),
            ("[m, n, k]", str(["m"] * 33), 11, "more than 128 bytes"),
            ("{0: TILE,", "{x: TILE,", 12, "constant_id"),
            ("ceil(n / TILE)", "n / TILE", 13, "use ceil()"),
            ("ceil(n / TILE)", "n / 0", 13, "whole number"),
            ("SLICES]\n  - s", "SLICES, 1]\n  - s", 13, "one to three"),
            ("push: [m * n]", "clear: [a]", 16, "only scratch and the output"),
            ("TILE: 8}", "TILE: 8, k: 2}", 2, "the name of a field"),
            ("TILE: 8}", "TILE: []}", 2, "no values"),
        ]:
            with self.subTest(wrong):
                self.assertIn(right, good)
                self.write("m/bad.yaml", good.replace(right, wrong))
                error = self.bench(*GEMM, "--shader", "m/bad.yaml", code=2).stderr
                self.assertIn(f"m/bad.yaml:{line}:", error)
                self.assertIn(cause, error)

    def test_the_passes_have_a_limit(self):
        self.write("m/long.yaml", "passes:\n" + "  - {source: reduce.comp}\n" * 257)
        error = self.bench(*GEMM, "--shader", "m/long.yaml", code=2).stderr
        self.assertIn("long.yaml:1:1: a manifest has a limit of 256 passes", error)

    def test_a_uniform_block_where_a_storage_buffer_is_due(self):
        error = self.bench(*GEMM, "--shader", "m/addresses.comp", code=2).stderr
        self.assertIn("binding 0 is a uniform block, where the storage buffer a is due", error)

    def test_a_define_needs_a_shader_and_a_name(self):
        self.assertIn("no --shader", self.bench(*GEMM, "--define", "A=1", code=2).stderr)
        self.bench(*GEMM, "--shader", "m/split-k.yaml", "--define", "4=8", code=2)
