# yaml-language-server: $schema=suite.schema.json
name: resnet50-training
description: One training step of ResNet-50 v1.5 on 32 images of 224x224, in f16 and channels last.
# Each layer runs in all three directions, but the images need no gradient. Batch norm stands between
# a layer and its activation, so no layer has an epilogue. Batch norm and pooling are left out.
defaults: {op: conv, batch: 32, dtype: f16, layout: nhwc,
           direction: [forward, backward-data, backward-weights]}
cases:
  - {name: stem, in_channels: 3, height: 224, width: 224, out_channels: 64, kernel: 7, stride: 2,
     pad: 3, direction: [forward, backward-weights]}

  - {name: stage1.expand-and-shortcut, in_channels: 64, height: 56, width: 56, out_channels: 256,
     kernel: 1, count: 4}
  - {name: stage1.first-reduce, in_channels: 64, height: 56, width: 56, out_channels: 64,
     kernel: 1}
  - {name: stage1.reduce, in_channels: 256, height: 56, width: 56, out_channels: 64, kernel: 1,
     count: 2}
  - {name: stage1.3x3, in_channels: 64, height: 56, width: 56, out_channels: 64, kernel: 3, pad: 1,
     count: 3}

  - {name: stage2.shortcut, in_channels: 256, height: 56, width: 56, out_channels: 512, kernel: 1,
     stride: 2}
  - {name: stage2.first-reduce, in_channels: 256, height: 56, width: 56, out_channels: 128,
     kernel: 1}
  - {name: stage2.first-3x3, in_channels: 128, height: 56, width: 56, out_channels: 128, kernel: 3,
     stride: 2, pad: 1}
  - {name: stage2.reduce, in_channels: 512, height: 28, width: 28, out_channels: 128, kernel: 1,
     count: 3}
  - {name: stage2.3x3, in_channels: 128, height: 28, width: 28, out_channels: 128, kernel: 3,
     pad: 1, count: 3}
  - {name: stage2.expand, in_channels: 128, height: 28, width: 28, out_channels: 512, kernel: 1,
     count: 4}

  - {name: stage3.shortcut, in_channels: 512, height: 28, width: 28, out_channels: 1024, kernel: 1,
     stride: 2}
  - {name: stage3.first-reduce, in_channels: 512, height: 28, width: 28, out_channels: 256,
     kernel: 1}
  - {name: stage3.first-3x3, in_channels: 256, height: 28, width: 28, out_channels: 256, kernel: 3,
     stride: 2, pad: 1}
  - {name: stage3.reduce, in_channels: 1024, height: 14, width: 14, out_channels: 256, kernel: 1,
     count: 5}
  - {name: stage3.3x3, in_channels: 256, height: 14, width: 14, out_channels: 256, kernel: 3,
     pad: 1, count: 5}
  - {name: stage3.expand, in_channels: 256, height: 14, width: 14, out_channels: 1024, kernel: 1,
     count: 6}

  - {name: stage4.shortcut, in_channels: 1024, height: 14, width: 14, out_channels: 2048,
     kernel: 1, stride: 2}
  - {name: stage4.first-reduce, in_channels: 1024, height: 14, width: 14, out_channels: 512,
     kernel: 1}
  - {name: stage4.first-3x3, in_channels: 512, height: 14, width: 14, out_channels: 512, kernel: 3,
     stride: 2, pad: 1}
  - {name: stage4.reduce, in_channels: 2048, height: 7, width: 7, out_channels: 512, kernel: 1,
     count: 2}
  - {name: stage4.3x3, in_channels: 512, height: 7, width: 7, out_channels: 512, kernel: 3, pad: 1,
     count: 2}
  - {name: stage4.expand, in_channels: 512, height: 7, width: 7, out_channels: 2048, kernel: 1,
     count: 3}

  - {name: classifier, in_channels: 2048, height: 1, width: 1, out_channels: 1000, kernel: 1}
