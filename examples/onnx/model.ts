// A stand-in for a trained network: one convolution, which takes RGB images to the logits of four kinds of land cover.
import { create, toBinary } from '@bufbuild/protobuf';
import { AttributeProto_AttributeType, ModelProtoSchema, TensorProto_DataType } from 'onnx-buf';

/** The colours of pure water, forest, soil and snow. */
export const COVER_COLOURS = [
  [0.1, 0.3, 0.8],
  [0.1, 0.6, 0.2],
  [0.7, 0.4, 0.1],
  [0.95, 0.95, 0.95],
];

export const PARTS = COVER_COLOURS.length;

export const SHARPNESS = 40;

const WINDOW = 3;

function floats(name: string, dims: number[], floatData: number[]) {
  return { name, dims: dims.map(BigInt), dataType: TensorProto_DataType.FLOAT, floatData };
}

function imagesOf(name: string, channels: number) {
  const free = (value: string) => ({ value: { case: 'dimParam', value } }) as const;
  const dim = [free('N'), { value: { case: 'dimValue', value: BigInt(channels) } } as const, free('H'), free('W')];
  const value = { elemType: TensorProto_DataType.FLOAT, shape: { dim } };
  return { name, type: { value: { case: 'tensorType', value } as const } };
}

/**
 * The bytes of an .onnx file, from `images` to `logits`, both NCHW. Up to a constant for each pixel, a logit is
 * −SHARPNESS times the squared distance from the cover's colour to the average colour around the pixel.
 */
export function landCoverModel(): Uint8Array {
  const taps = WINDOW * WINDOW;
  const weights = COVER_COLOURS.flat().flatMap((channel) => Array(taps).fill((2 * SHARPNESS * channel) / taps));
  const biases = COVER_COLOURS.map((colour) => -SHARPNESS * Math.hypot(...colour) ** 2);
  const pads = { name: 'pads', type: AttributeProto_AttributeType.INTS, ints: [1n, 1n, 1n, 1n] };
  const model = create(ModelProtoSchema, {
    irVersion: 8n,
    opsetImport: [{ version: 17n }],
    graph: {
      name: 'land cover',
      input: [imagesOf('images', 3)],
      output: [imagesOf('logits', PARTS)],
      initializer: [floats('weights', [PARTS, 3, WINDOW, WINDOW], weights), floats('biases', [PARTS], biases)],
      node: [{ opType: 'Conv', input: ['images', 'weights', 'biases'], output: ['logits'], attribute: [pads] }],
    },
  });
  return toBinary(ModelProtoSchema, model);
}
