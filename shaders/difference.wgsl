// Writes which cells differ between two generations. A line with a hash sign is repeated for each plane of the state.

@group(0) @binding(16 + #) var before#: texture_2d_array<u32>;
@group(0) @binding(32 + #) var after#: texture_2d_array<u32>;
@group(0) @binding(4) var result: texture_storage_2d_array<rgba32uint, write>;

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    for (var row = band.top; row < band.bottom; row++) {
        var differing = vec4(0u);
        differing |= read(before#, band.column, row) ^ read(after#, band.column, row);
        let place = locate(band.column, row);
        textureStore(result, place.xy, place.z, differing);
    }
    finish(id.x % LANES);
}
