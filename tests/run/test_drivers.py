"""Problems that one driver's compiler gets wrong unless the shaders guard against it."""

from harness import LAVAPIPES, ToolTest

# In each, a sum starts from a zero or meets padding that is known at compile time.
KNOWN_ZEROS = """
defaults: {mode: [fast, deterministic]}
cases:
  - {op: conv, batch: 3, in_channels: 1, height: 8, width: 1, out_channels: 21, kernel_h: 7,
     kernel_w: 2, stride_h: 2, dilation_w: 3, pad_top: 2, pad_left: 1, pad_bottom: 3, pad_right: 2,
     dtype: f16, activation: hard-swish, variant: depthwise-10x1, fill: special}
  - {op: conv, batch: 2, in_channels: 13, height: 1, width: 16, out_channels: 26, kernel_h: 1,
     kernel_w: 3, dilation_h: 3, pad_top: 2, pad_left: 1, pad_bottom: 1, pad_right: 4, groups: 13,
     dtype: f16, activation: relu, variant: [depthwise-10x1, depthwise-4x4], fill: positive}
  - {op: conv, batch: 2, in_channels: 16, height: 4, width: 22, out_channels: 48, kernel_h: 1,
     kernel_w: 3, stride_h: 3, dilation_w: 3, pad_top: 4, groups: 16, dtype: bf16,
     variant: [depthwise-10x1, depthwise-4x4], fill: special}
  - {op: conv, batch: 2, in_channels: 40, height: 2, width: 2, out_channels: 40, kernel: 3, pad: 1,
     groups: 40, variant: depthwise-flat, fill: special}
  - {op: filter, width: 64, height: 132, pixel: r32f, kind: custom, radius: 0, border: reflect,
     variant: patch-128x32, fill: special}
"""


class EveryLavapipe(ToolTest):
    def test_zeros_are_added_and_multiplied_like_any_number(self):
        self.assertTrue(LAVAPIPES)
        self.write("zeros.yaml", KNOWN_ZEROS)
        for driver in LAVAPIPES:
            for seed in (19, 119):
                with self.subTest(driver=driver, seed=seed):
                    run = ["run", "zeros.yaml", "--iterations", 1, "--seed", seed]
                    results = self.report(*run, env={"VK_ICD_FILENAMES": driver})["results"]
                    self.assertEqual([case["status"] for case in results], ["passed"] * 14)
