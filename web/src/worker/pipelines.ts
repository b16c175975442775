// Compiles WebGPU compute pipelines in the background, so that frames are not stalled. `src/gpu/browser.rs` calls it.

/** The part of a `GPUDevice` that is used here. */
interface Device {
  createShaderModule(descriptor: { code: string }): object;
  createComputePipelineAsync(descriptor: object): Promise<object>;
  createComputePipeline?: () => object;
}

/** Compiles a compute shader. The result is undefined if that fails, and wgpu's own request then reports the error. */
export function compileInBackground(device: Device, code: string): Promise<object | undefined> {
  const compute = { module: device.createShaderModule({ code }), entryPoint: "main" };
  return device.createComputePipelineAsync({ layout: "auto", compute }).catch(() => undefined);
}

/**
 * Makes the device's next `createComputePipeline` call return `pipeline`. wgpu cannot be handed a ready pipeline, so
 * the method that it calls is shadowed for one call.
 */
export function answerNextRequest(device: Device, pipeline: object | undefined): void {
  if (!pipeline) return;
  device.createComputePipeline = () => {
    delete device.createComputePipeline;
    return pipeline;
  };
}
