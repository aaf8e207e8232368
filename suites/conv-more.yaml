# yaml-language-server: $schema=suite.schema.json
name: conv-more
description: The headline convolutions in each direction and layout, and transposed and 3-D layers.
defaults: {op: conv, batch: 32}
x-layers:
  - &3x3-56 {name: 3x3-56, in_channels: 64, out_channels: 64, height: 56, width: 56, kernel: 3, pad: 1}
  - &3x3-28 {<<: *3x3-56, name: 3x3-28, in_channels: 128, out_channels: 128, height: 28, width: 28}
  - &3x3-14 {<<: *3x3-56, name: 3x3-14, in_channels: 256, out_channels: 256, height: 14, width: 14}
  - &1x1-56 {<<: *3x3-56, name: 1x1-56, in_channels: 256, kernel: 1, pad: 0}
  - &7x7-224 {<<: *3x3-56, name: 7x7-224, in_channels: 3, height: 224, width: 224, kernel: 7,
              stride: 2, pad: 3}
  - &depthwise-56 {<<: *3x3-56, name: depthwise-56, in_channels: 144, out_channels: 144, groups: 144}
  - &up-4x4-16 {name: up-4x4-16, tags: transposed, transposed: true, in_channels: 256,
                out_channels: 128, height: 16, width: 16, kernel: 4, stride: 2, pad: 1}
  - &up-2x2-64 {<<: *up-4x4-16, name: up-2x2-64, batch: 8, height: 64, width: 64, kernel: 2, pad: 0}
  - &up-3x3-28 {<<: *up-4x4-16, name: up-3x3-28, in_channels: 128, out_channels: 64, height: 28,
                width: 28, kernel: 3, output_pad: 1}
  - &3x3x3-56 {<<: *3x3-56, name: 3x3x3-56, tags: 3d, batch: 2, depth: 16}
  - &3x3x3-48 {<<: *3x3x3-56, name: 3x3x3-48, in_channels: 32, out_channels: 32, depth: 48,
               height: 48, width: 48}
  - &up-2x2x2-24 {<<: *up-2x2-64, name: up-2x2x2-24, tags: [transposed, 3d], batch: 2,
                  in_channels: 128, out_channels: 64, depth: 24, height: 24, width: 24}
x-ways:
  - &f32 {dtype: f32, layout: nchw}
  - &f16 {dtype: f16, layout: nhwc}
  - &f32-training {<<: *f32, tags: directions, direction: [forward, backward-data, backward-weights]}
  - &f16-training {<<: [*f16, *f32-training]}
  - &f16-prepared {<<: *f16, tags: prepared, prepared: true}
cases:
  - {<<: [*3x3-56, *f32-training]}
  - {<<: [*3x3-28, *f32-training]}
  - {<<: [*3x3-14, *f32-training]}
  - {<<: [*1x1-56, *f32-training]}
  - {<<: [*7x7-224, *f32-training]}
  - {<<: [*depthwise-56, *f32-training]}

  - {<<: [*3x3-56, *f16-training]}
  - {<<: [*3x3-28, *f16-training]}
  - {<<: [*3x3-14, *f16-training]}
  - {<<: [*1x1-56, *f16-training]}
  - {<<: [*7x7-224, *f16-training]}
  - {<<: [*depthwise-56, *f16-training]}

  - {<<: [*3x3-56, *f16-prepared]}
  - {<<: [*3x3-28, *f16-prepared]}
  - {<<: [*3x3-14, *f16-prepared]}
  - {<<: [*1x1-56, *f16-prepared]}
  - {<<: [*7x7-224, *f16-prepared]}
  - {<<: [*depthwise-56, *f16-prepared]}

  - {<<: [*up-4x4-16, *f32]}
  - {<<: [*up-2x2-64, *f32]}
  - {<<: [*up-3x3-28, *f32]}
  - {<<: [*3x3x3-56, *f32]}
  - {<<: [*3x3x3-48, *f32]}
  - {<<: [*up-2x2x2-24, *f32]}

  - {<<: [*up-4x4-16, *f16]}
  - {<<: [*up-2x2-64, *f16]}
  - {<<: [*up-3x3-28, *f16]}
  - {<<: [*3x3x3-56, *f16]}
  - {<<: [*3x3x3-48, *f16]}
  - {<<: [*up-2x2x2-24, *f16]}
