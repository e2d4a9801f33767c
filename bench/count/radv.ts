// Compiles SPIR-V for an AMD RDNA 2 with Mesa's driver RADV, which needs no such GPU. Its stand-in device cannot record
// commands, and Dawn does so as it starts, so this calls Vulkan itself.
import koffi from 'koffi';
import type { Spirv } from './spirv.js';

export interface Compiled {
  assembly: string;
  registers: number;
  workgroupBytes: number;
  spilledBytes: number;
}

/** RDNA 2 also offers 64. */
export const WAVE_THREADS = 32;

// From vulkan_core.h.
const VERSION_1_3 = (1 << 22) | (3 << 12);
const COMPUTE_STAGE = 0x20;
const [UNIFORM_BUFFER, STORAGE_BUFFER] = [6, 7];
const CAPTURE_STATISTICS_AND_ASSEMBLY = 0xc0;
const STRUCTURE_TYPES = {
  application: 0,
  instance: 1,
  queue: 2,
  device: 3,
  module: 16,
  stage: 18,
  pipeline: 29,
  pipelineLayout: 30,
  setLayout: 32,
  subgroupSize: 1_000_225_001,
  executable: 1_000_269_003,
  statistic: 1_000_269_004,
  listing: 1_000_269_005,
};
const [U32, HANDLE, POINTER] = ['uint32_t', 'uint64_t', 'void *'];

const NAMED = { type: U32, next: POINTER, name: 'char[256]', description: 'char[256]', format: U32 };
const STATISTIC = koffi.struct({ ...NAMED, value: 'uint64_t' });
const LISTING = koffi.struct({ ...NAMED, size: 'size_t', text: 'char *' });
const LISTING_BYTES = 2 ** 23;

type CType = ReturnType<typeof koffi.struct>;
type Member = [type: string | CType, value: unknown];

/** A C struct with these members, in order. */
function struct(...members: Member[]): Member {
  const column = (at: 0 | 1) => Object.fromEntries(members.map((member, i) => [`member${i}`, member[at]]));
  return [koffi.struct(column(0) as Record<string, string>), column(1)];
}

/** One of Vulkan's, which start with their type and an extension. */
function info(type: keyof typeof STRUCTURE_TYPES, members: Member[], next: Member = [POINTER, null]): Member {
  return struct([U32, STRUCTURE_TYPES[type]], next, ...members);
}

/** The memory is never freed, as the program is short. */
function pointerTo(...items: Member[]): Member {
  const [type, value] = struct(...items);
  const memory = koffi.alloc(type, 1);
  koffi.encode(memory, type, value);
  return [POINTER, memory];
}

function bytes(contents: Uint8Array): Member {
  return pointerTo([koffi.array('uint8_t', contents.length), contents]);
}

const text = (value: string): Member => bytes(Buffer.from(`${value}\0`));
const u32 = (value: number): Member => [U32, value];
const NONE: Member = [POINTER, null];
const NO_FLAGS = u32(0);

export function openRadv(): (spirv: Spirv) => Compiled {
  Object.assign(process.env, {
    RADV_FORCE_FAMILY: 'navi21',
    RADV_DEBUG: 'nocache',
    VK_LOADER_DRIVERS_SELECT: '*radeon*',
  });
  const vulkan = koffi.load('libvulkan.so.1');
  const check = (name: string, result: number): void => {
    if (result < 0) throw new Error(`${name} gave the error ${result}. Is Mesa's RADV installed?`);
  };
  /** Calls a function whose last argument receives a handle. */
  const make = (name: string, ...members: Member[]): Member => {
    const made = new BigUint64Array(1);
    const call = vulkan.func(name, 'int', [...members.map(([type]) => type), POINTER]);
    check(name, call(...members.map(([, value]) => value), made));
    return [HANDLE, made[0]];
  };

  const application = info('application', [NONE, u32(0), NONE, u32(0), u32(VERSION_1_3)]);
  const instanceInfo = info('instance', [NO_FLAGS, pointerTo(application), u32(0), NONE, u32(0), NONE]);
  const instance = make('vkCreateInstance', pointerTo(instanceInfo), NONE);
  const gpu = make('vkEnumeratePhysicalDevices', instance, pointerTo(u32(1)));
  const queue = info('queue', [NO_FLAGS, u32(0), u32(1), pointerTo(['float', 1])]);
  const extensions = pointerTo(text('VK_KHR_pipeline_executable_properties'));
  const deviceInfo = info('device', [NO_FLAGS, u32(1), pointerTo(queue), u32(0), NONE, u32(1), extensions, NONE]);
  const device = make('vkCreateDevice', gpu, pointerTo(deviceInfo), NONE);
  const create = (name: string, described: Member): Member => make(name, device, pointerTo(described), NONE);

  /** Has the driver fill in a list about a pipeline, and gives its entries by name. */
  const describe = <Entry>(name: string, pipeline: Member, type: CType, blanks: object[]): Record<string, Entry> => {
    const address = vulkan.func('vkGetDeviceProcAddr', POINTER, [HANDLE, 'str'])(device[1], name);
    const prototype = koffi.proto('int', [HANDLE, POINTER, POINTER, POINTER]);
    const [, executable] = pointerTo(info('executable', [pipeline, u32(0)]));
    const [, list] = pointerTo([koffi.array(type, blanks.length), blanks]);
    const count = Uint32Array.of(blanks.length);
    check(name, koffi.call(address, prototype, device[1], executable, count, list));
    return Object.fromEntries(koffi.decode(list, type, count[0]).map((entry: { name: string }) => [entry.name, entry]));
  };
  const statisticsOf = (pipeline: Member): Record<string, { value: number }> => {
    const blanks = Array.from({ length: 32 }, () => ({ type: STRUCTURE_TYPES.statistic }));
    return describe('vkGetPipelineExecutableStatisticsKHR', pipeline, STATISTIC, blanks);
  };
  const assemblyOf = (pipeline: Member): string => {
    const room = (): object => ({
      type: STRUCTURE_TYPES.listing,
      size: LISTING_BYTES,
      text: koffi.alloc('char', LISTING_BYTES),
    });
    const name = 'vkGetPipelineExecutableInternalRepresentationsKHR';
    return describe<{ text: string }>(name, pipeline, LISTING, Array.from({ length: 3 }, room)).Assembly.text;
  };

  return ({ words, bindings }) => {
    const entries = bindings.map(({ binding, isUniform }) =>
      struct(u32(binding), u32(isUniform ? UNIFORM_BUFFER : STORAGE_BUFFER), u32(1), u32(COMPUTE_STAGE), NONE),
    );
    const setInfo = info('setLayout', [NO_FLAGS, u32(entries.length), pointerTo(...entries)]);
    const sets = pointerTo(create('vkCreateDescriptorSetLayout', setInfo));
    const layout = create('vkCreatePipelineLayout', info('pipelineLayout', [NO_FLAGS, u32(1), sets, u32(0), NONE]));
    const module = create('vkCreateShaderModule', info('module', [NO_FLAGS, ['size_t', words.length], bytes(words)]));
    const waveSize = pointerTo(info('subgroupSize', [u32(WAVE_THREADS)]));
    const stage = info('stage', [NO_FLAGS, u32(COMPUTE_STAGE), module, text('dawn_entry_point'), NONE], waveSize);
    const pipelineInfo = info('pipeline', [u32(CAPTURE_STATISTICS_AND_ASSEMBLY), stage, layout, NONE, u32(0)]);
    const pipeline = make('vkCreateComputePipelines', device, NONE, u32(1), pointerTo(pipelineInfo), NONE);
    const statistics = statisticsOf(pipeline);
    return {
      assembly: assemblyOf(pipeline),
      registers: statistics.VGPRs.value,
      workgroupBytes: statistics['LDS size'].value,
      spilledBytes: statistics['Scratch size'].value,
    };
  };
}
