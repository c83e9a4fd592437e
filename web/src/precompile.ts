// Compiles kernels in the background, which wgpu has no call for.

/** The part of a WebGPU device that is used here, which TypeScript's own library does not declare. */
interface Device {
  pushErrorScope(filter: "validation"): void;
  popErrorScope(): Promise<unknown>;
  createShaderModule(descriptor: object): object;
  createBindGroupLayout(descriptor: object): object;
  createPipelineLayout(descriptor: object): object;
  createComputePipelineAsync(descriptor: object): Promise<object>;
}

/** The value of `GPUShaderStage.COMPUTE`. */
const COMPUTE = 4;
const MAX_KEPT = 16;

/** The latest pipelines. A browser reuses a pipeline for an equal request, but only while the first one exists. */
const kept: object[] = [];

/**
 * Compiles `code` with the bindings that `src/backend/gpu/kernel.rs` gives a kernel that reads and writes so many
 * storage buffers. Resolves to an error message, or to undefined if it compiled.
 */
export async function precompile(device: Device, code: string, read: number, written: number): Promise<string | undefined> {
  const buffers = [
    { type: "uniform", hasDynamicOffset: true },
    ...Array<object>(read).fill({ type: "read-only-storage" }),
    ...Array<object>(written).fill({ type: "storage" }),
  ];
  const entries = buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE, buffer }));
  const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
  // An error outside a scope would count as a fault of the whole device.
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  try {
    await device.popErrorScope();
    kept.unshift(await device.createComputePipelineAsync({ layout, compute: { module } }));
    kept.splice(MAX_KEPT);
    return undefined;
  } catch (error) {
    return String(error);
  }
}
