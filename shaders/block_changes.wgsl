// Replaces the `store_planes` of `block.wgsl`, so that it writes one plane of the cells whose state has changed instead
// of the cells themselves.

@group(0) @binding(32) var changes: texture_storage_2d_array<rgba32uint, write>;

fn store_planes(column: u32, row: u32, texels: Texels) {
    let before = read_all(column, row);
    var differing = vec4(0u);
    differing |= texels[#] ^ before[#];
    let place = locate(column, row);
    textureStore(changes, place.xy, place.z, differing);
}
