# yaml-language-server: $schema=suite.schema.json
name: mobilenet-v2
description: MobileNetV2 inference on 32 images of 224x224, batch norm folded into the bias.
# 52 convolutions and the classifier: 301 M multiply-adds an image. Pooling is left out.
# A shape that comes again in a later stage is counted where it first occurs.
defaults: {op: conv, batch: 32, bias: true}
cases:
  - {name: stem, in_channels: 3, height: 224, width: 224, out_channels: 32, kernel: 3, stride: 2,
     pad: 1, activation: "clip:0:6"}
  - {name: stage1.depthwise, in_channels: 32, height: 112, width: 112, out_channels: 32, kernel: 3,
     pad: 1, groups: 32, activation: "clip:0:6"}
  - {name: stage1.project, in_channels: 32, height: 112, width: 112, out_channels: 16, kernel: 1}
  - {name: stage2.first-expand, in_channels: 16, height: 112, width: 112, out_channels: 96,
     kernel: 1, activation: "clip:0:6"}
  - {name: stage2.first-depthwise, in_channels: 96, height: 112, width: 112, out_channels: 96,
     kernel: 3, stride: 2, pad: 1, groups: 96, activation: "clip:0:6"}
  - {name: stage2.first-project, in_channels: 96, height: 56, width: 56, out_channels: 24,
     kernel: 1}
  - {name: stage2.expand, in_channels: 24, height: 56, width: 56, out_channels: 144, kernel: 1,
     activation: "clip:0:6", count: 2}
  - {name: stage2.depthwise, in_channels: 144, height: 56, width: 56, out_channels: 144, kernel: 3,
     pad: 1, groups: 144, activation: "clip:0:6"}
  - {name: stage2.project, in_channels: 144, height: 56, width: 56, out_channels: 24, kernel: 1,
     residual: true}
  - {name: stage3.first-depthwise, in_channels: 144, height: 56, width: 56, out_channels: 144,
     kernel: 3, stride: 2, pad: 1, groups: 144, activation: "clip:0:6"}
  - {name: stage3.first-project, in_channels: 144, height: 28, width: 28, out_channels: 32,
     kernel: 1}
  - {name: stage3.expand, in_channels: 32, height: 28, width: 28, out_channels: 192, kernel: 1,
     activation: "clip:0:6", count: 3}
  - {name: stage3.depthwise, in_channels: 192, height: 28, width: 28, out_channels: 192, kernel: 3,
     pad: 1, groups: 192, activation: "clip:0:6", count: 2}
  - {name: stage3.project, in_channels: 192, height: 28, width: 28, out_channels: 32, kernel: 1,
     residual: true, count: 2}
  - {name: stage4.first-depthwise, in_channels: 192, height: 28, width: 28, out_channels: 192,
     kernel: 3, stride: 2, pad: 1, groups: 192, activation: "clip:0:6"}
  - {name: stage4.first-project, in_channels: 192, height: 14, width: 14, out_channels: 64,
     kernel: 1}
  - {name: stage4.expand, in_channels: 64, height: 14, width: 14, out_channels: 384, kernel: 1,
     activation: "clip:0:6", count: 4}
  - {name: stage4.depthwise, in_channels: 384, height: 14, width: 14, out_channels: 384, kernel: 3,
     pad: 1, groups: 384, activation: "clip:0:6", count: 4}
  - {name: stage4.project, in_channels: 384, height: 14, width: 14, out_channels: 64, kernel: 1,
     residual: true, count: 3}
  - {name: stage5.first-project, in_channels: 384, height: 14, width: 14, out_channels: 96,
     kernel: 1}
  - {name: stage5.expand, in_channels: 96, height: 14, width: 14, out_channels: 576, kernel: 1,
     activation: "clip:0:6", count: 3}
  - {name: stage5.depthwise, in_channels: 576, height: 14, width: 14, out_channels: 576, kernel: 3,
     pad: 1, groups: 576, activation: "clip:0:6", count: 2}
  - {name: stage5.project, in_channels: 576, height: 14, width: 14, out_channels: 96, kernel: 1,
     residual: true, count: 2}
  - {name: stage6.first-depthwise, in_channels: 576, height: 14, width: 14, out_channels: 576,
     kernel: 3, stride: 2, pad: 1, groups: 576, activation: "clip:0:6"}
  - {name: stage6.first-project, in_channels: 576, height: 7, width: 7, out_channels: 160,
     kernel: 1}
  - {name: stage6.expand, in_channels: 160, height: 7, width: 7, out_channels: 960, kernel: 1,
     activation: "clip:0:6", count: 3}
  - {name: stage6.depthwise, in_channels: 960, height: 7, width: 7, out_channels: 960, kernel: 3,
     pad: 1, groups: 960, activation: "clip:0:6", count: 3}
  - {name: stage6.project, in_channels: 960, height: 7, width: 7, out_channels: 160, kernel: 1,
     residual: true, count: 2}
  - {name: stage7.project, in_channels: 960, height: 7, width: 7, out_channels: 320, kernel: 1}
  - {name: head, in_channels: 320, height: 7, width: 7, out_channels: 1280, kernel: 1,
     activation: "clip:0:6"}
  - {name: classifier, in_channels: 1280, height: 1, width: 1, out_channels: 1000, kernel: 1}
