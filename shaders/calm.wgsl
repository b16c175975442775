// The entry points of calm mode: `remember` blends a new picture into the memory of earlier ones, and `show_memory`
// draws that memory with grid lines. This is appended to `world.wgsl`. `CalmParams` is generated.

@group(0) @binding(14) var memory: texture_2d<f32>;
@group(0) @binding(15) var smoothly: sampler;
@group(0) @binding(16) var<uniform> params: CalmParams;

@fragment
fn remember(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let place = (position.xy * params.zoom + vec2(params.shift_x, params.shift_y)) / vec2<f32>(textureDimensions(memory));
    let was_in_view = all(place > vec2(0.0)) && all(place < vec2(1.0));
    let before = textureSampleLevel(memory, smoothly, place, 0.0);
    return vec4(mix(before.rgb, cells_at(position.xy), select(1.0, params.freshness, was_in_view)), 1.0);
}

@fragment
fn show_memory(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = position.xy - vec2(view.left, view.top);
    return vec4(with_lines(textureLoad(memory, vec2<i32>(pixel), 0).rgb, pixel), 1.0);
}
