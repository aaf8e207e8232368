"""Faults that lavapipe hides fail, with their lines. What only looks like a fault passes."""

import shutil

from harness import LAVAPIPES, ROOT, ToolTest

TILED = (ROOT / "tests/sanitizer/tiled.comp").read_text()
SIZE = ("--m", 20, "--n", 12, "--k", 20)
BY_ADDRESS = {
    "defines": {"ADDRESSES": 1},
    "push": ["m", "n", "k", 0, "address(a)", "address(b)", "address(c)"],
}
STORE = "c[row * n + column] = sum;"
# It keeps a value in use, and changes no result.
KEEP = "if ({} == 12345) sum = 0;"
HLSL = """[[vk::binding(2)]] RWStructuredBuffer<float> c;
[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
  c[group.x + 1] = 0;
}"""


class Sanitizer(ToolTest):
    def result(self, edits, *options, code, size=SIZE, source="mine.comp", env=None, **keys):
        self.source = TILED
        for right, wrong in edits.items():
            self.assertIn(right, self.source)
            self.source = self.source.replace(right, wrong)
        self.write("mine.comp", self.source)
        one_pass = {"source": source, "push": ["m", "n", "k"]} | keys
        manifest = self.write("mine.yaml", {"scratch": {"tickets": 8}, "passes": [one_pass]})
        words = ("--shader", manifest, "--alone", "--iterations", 1)
        options += () if env else ("--validate",)
        return self.report("gemm", *size, *words, *options, code=code, env=env)["results"][0]

    def line(self, text):
        return f"mine.comp:{self.source[: self.source.index(text)].count(chr(10)) + 1}"

    def fault(self, pattern, edits, **keys):
        result = self.result(edits, code=1, **keys)
        self.assertIn(pattern, result["verification"]["patterns"], result["message"])
        self.assertNotIn("timing", result)
        return result["message"]

    def expect_clean(self, edits, **keys):
        result = self.result(edits, code=0, **keys)
        self.assertEqual(result["verification"]["not_followed"], [])
        return result["verification"]["sanitized"]

    def test_a_right_shader_is_watched_in_full_on_every_lavapipe(self):
        self.assertTrue(LAVAPIPES)
        for driver in LAVAPIPES:
            for keys in ({}, BY_ADDRESS):
                self.assertEqual(
                    self.expect_clean({}, env={"VK_ICD_FILENAMES": driver}, **keys),
                    "indices in 6 and races in 6 of 6 workgroups",
                )

    def test_an_index_outside_a_buffer_on_either_side(self):
        for index, element in (("row - 1", "a[-1]"), ("row == 3 ? m * k : 0", "a[400]")):
            message = self.fault("index-out-of-range", {"// after": KEEP.format(f"a[{index}]")})
            where = f"{self.line('12345')} reads {element}, outside the 400 elements"
            self.assertIn(where, message)
        message = self.fault("index-out-of-range", {"// after": "if (row == 0) c[x - 1] = 0;"})
        self.assertIn(f"{self.line('c[x - 1]')} writes c[-1]", message)

    def test_an_address_outside_its_buffer(self):
        edits = {"// after": KEEP.format("b[row == 3 ? n * k + 2 : 0]")}
        message = self.fault("index-out-of-range", edits, **BY_ADDRESS)
        self.assertIn(f"{self.line('12345')} reads from byte 968 of the buffer b", message)

    def test_a_wild_write_is_named_and_never_made(self):
        message = self.fault("index-out-of-range", {"// after": "c[1 << 30] = 0;"}, **BY_ADDRESS)
        self.assertIn("its output was not checked", message)

    def test_an_index_outside_a_shared_array_on_either_side(self):
        for element, told in (
            ("tile_a[1][x - 1]", "tile_a at index -1, outside 0 to 7"),
            ("tile_a[x + 1][0]", "tile_a at index 8, outside 0 to 7"),
            ("tile_b[x + 57]", "tile_b at index 64, outside 0 to 63"),
        ):
            message = self.fault("index-out-of-range", {"// after": KEEP.format(element)})
            self.assertIn(f"{self.line('12345')} reads the shared {told}", message)

    def test_shared_memory_that_nothing_wrote(self):
        for use in (KEEP.format("counter"), "atomicAdd(counter, 12345);"):
            message = self.fault("uninitialised-read", {"// after": use})
            self.assertRegex(message, f"{self.line('12345')} .* the shared counter")
        message = self.fault("uninitialised-read", {}, spec={0: 9})
        self.assertIn(f"{self.line('sum += tile_a')} reads the shared tile_a[0][8]", message)

    def test_a_missing_barrier_before_or_after_the_reads(self):
        for barrier in ("barrier();  // filled", "barrier();  // used"):
            message = self.fault("race", {barrier: ""})
            self.assertRegex(message, f"{self.line('tile_b[y * TILE')} writes")
            self.assertRegex(message, f"{self.line('sum += tile_a')} reads")
            self.assertRegex(message, r"tile_b\[\d+\] in invocation")

    def test_races_with_atomics_and_within_a_subgroup(self):
        for race in (
            "if (x + y == 0) counter = 0; atomicAdd(counter, 1);",
            "if (x + y == 0) counter = 0; barrier(); atomicAdd(counter, 1);"
            + KEEP.format("counter"),
            "tile_a[y][x] = 1;" + KEEP.format("tile_a[y][x ^ 1]"),
            "counter = x;",
            "if (x + y == 0) counter = 1;" + KEEP.format("(x + y == 0 ? 0u : counter)"),
        ):
            self.fault("race", {"// after": race})

    def test_a_first_turn_that_counts_on_having_invocation_0(self):
        turns = """if (x + y == 0) counter = 0;
            for (uint turn = 0; turn < gl_NumSubgroups; ++turn) {
              if (gl_SubgroupID == turn && subgroupElect()) counter += 1;
              barrier();
            }"""
        self.assertIn("counter", self.fault("race", {"// after": turns}))
        self.expect_clean({"// after": turns.replace("= 0;\n", "= 0; barrier();\n")})

    def test_a_race_of_workgroups_on_the_output(self):
        edits = {STORE: "c[row * n + column] = gl_WorkGroupID.z == 0 ? 0 : sum;"}
        for keys in ({}, BY_ADDRESS):
            message = self.fault("race", edits, groups=["ceil(n / 8)", "ceil(m / 8)", 2], **keys)
            self.assertRegex(message, rf"{self.line('gl_WorkGroupID.z')} writes c\[\d+\]")

    def test_what_only_looks_like_a_race_passes(self):
        start = "if (x + y == 0) counter = 0; barrier();"
        for harmless in (
            "counter = 7;",
            "if (x + y == 0) counter = 1;" + KEEP.format("(x + y == 0 ? counter : 0u)"),
            start + "atomicAdd(counter, 1); barrier();" + KEEP.format("counter"),
            start + "uint old = counter; atomicCompSwap(counter, old, old + 1);",
            "tile_b[gl_LocalInvocationIndex] = 1; subgroupBarrier();"
            + KEEP.format("tile_b[gl_LocalInvocationIndex ^ 1]"),
        ):
            self.expect_clean({"// after": harmless})
        # Two workgroups write each element, with one value.
        self.expect_clean({}, groups=["ceil(n / 8)", "ceil(m / 8)", 2])

    def test_a_large_grid_has_its_last_workgroup_traced(self):
        last = "if (gl_WorkGroupID.xy + 1 == gl_NumWorkGroups.xy) counter = x;"
        size = ("--m", 256, "--n", 256, "--k", 16)
        self.assertRegex(self.expect_clean({}, size=size), "in 1024 and races in 256 of 1024")
        self.fault("race", {"// after": last}, size=size)

    def test_the_end_of_a_long_run_is_traced(self):
        size = ("--m", 8, "--n", 8, "--k", 6000)
        self.assertIn("start and the end", self.expect_clean({}, size=size))
        self.fault("race", {"// after": "counter = x;"}, size=size)

    def test_it_says_what_it_cannot_follow(self):
        edits = {
            "shared uint counter;": "layout(binding = 3) buffer T { uint tickets[]; };",
            "// after": """if (x + y == 0) {
                atomicAdd(tickets[0], 1); memoryBarrierBuffer(); tickets[1] = column; }""",
        }
        result = self.result(edits, code=0, buffers=["a", "b", "c", "tickets"], clear=["tickets"])
        self.assertIn("could not follow the order that atomics and fences", result["message"])
        self.assertEqual(len(result["verification"]["not_followed"]), 1)

    def test_loops_that_the_driver_cuts_short_are_no_fault(self):
        # Unrolled, as it is outside the sanitizer, the inner loop takes none of the driver's turns.
        size = ("--m", 1, "--n", 1, "--k", 64000)
        old = {"VK_ICD_FILENAMES": LAVAPIPES[-1]}
        if "Mesa 22." not in self.bench("devices", env=old).stdout:
            self.skipTest("no lavapipe that cuts loops short")
        result = self.result({}, code=0, size=size, env=old)
        self.assertIn("could not follow loops so long", result["message"])

    def test_cooperative_matrices_have_all_their_lines_followed(self):
        if not self.report("gemm", *SIZE, "--iterations", 1)["device"]["matrix_shapes"]:
            self.skipTest("no matrix units")
        matrix = "coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>"
        load = f"{matrix} part; coopMatLoad(part, tile_b, START, 8, 0);"
        extension = {"// A right": "#extension GL_KHR_cooperative_matrix : require\n//"}
        self.expect_clean(extension | {"// after": load.replace("START", "0")})
        edits = extension | {"// after": load.replace("START", "1")}
        self.assertIn("tile_b at index 64", self.fault("index-out-of-range", edits))
        edits["// after"] = "if (y == 7) tile_b[60 + x / 2] = 0;" + load.replace("START", "0")
        self.assertIn("tile_b[60]", self.fault("race", edits))

    def test_hlsl_has_its_lines_too(self):
        self.write("mine.hlsl", HLSL)
        message = self.fault("index-out-of-range", {}, source="mine.hlsl", groups=["m * n"])
        self.assertRegex(message, r"mine.hlsl:4 writes .*\[240\]")

    def test_a_module_has_its_lines_if_it_was_compiled_with_them(self):
        edits = {"// after": "counter = x;"}
        self.fault("race", edits)
        glslang = shutil.which("glslangValidator")
        for flags, told in (
            ([], "main() of mine.spv (compile it with -g for the line) writes counter"),
            (["-g"], f"{self.line('counter = x')} writes counter"),
            (["-gV"], f"{self.line('counter = x')} writes counter"),
        ):
            self.command(
                glslang, "--target-env", "vulkan1.1", *flags, "mine.comp", "-o", "mine.spv"
            )
            self.assertIn(told, self.fault("race", edits, source="mine.spv"))

    def test_it_can_be_turned_off(self):
        result = self.result({"// after": "counter = x;"}, "--no-sanitize", code=0)
        self.assertNotIn("sanitized", result["verification"])
        self.assertIn("--no-sanitize", result["command"])
