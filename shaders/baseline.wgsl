// Steps Life on a torus in the textbook way, one cell a texel and one generation a dispatch. `bench` measures the real
// kernels against it.

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var result: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = textureDimensions(source);
    if any(id.xy >= size) {
        return;
    }
    var total = 0u;
    for (var down = 0u; down < 3u; down++) {
        for (var across = 0u; across < 3u; across++) {
            total += textureLoad(source, (id.xy + size + vec2(across, down) - 1u) % size, 0).x;
        }
    }
    let is_live = textureLoad(source, id.xy, 0).x == 1u;
    textureStore(result, id.xy, vec4(u32(total == 3u || (total == 4u && is_live))));
}
