// Compiles compute pipelines without stalling the device. `src/gpu/browser.rs` is the other half.

/** The part of a `GPUDevice` that is used here. */
interface Device {
  createShaderModule(descriptor: { code: string }): object;
  createComputePipelineAsync(descriptor: object): Promise<object>;
  createComputePipeline?: () => object;
}

/** Gives nothing if the shader does not compile. wgpu's own request then reports why. */
export function compileInBackground(device: Device, code: string): Promise<object | undefined> {
  const compute = { module: device.createShaderModule({ code }), entryPoint: "main" };
  return device.createComputePipelineAsync({ layout: "auto", compute }).catch(() => undefined);
}

/** wgpu cannot be handed a pipeline, so the method that it calls is shadowed for one call. */
export function answerNextRequest(device: Device, pipeline: object | undefined): void {
  if (!pipeline) return;
  device.createComputePipeline = () => {
    delete device.createComputePipeline;
    return pipeline;
  };
}
