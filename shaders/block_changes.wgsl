// Makes `block.wgsl` write one plane, of the cells whose state it has changed, in place of the cells.

@group(0) @binding(32) var changes: texture_storage_2d_array<rgba32uint, write>;

fn store_planes(column: u32, row: u32, texels: Texels) {
    let before = read_all(column, row);
    var differing = vec4(0u);
    differing |= texels[#] ^ before[#];
    let place = locate(column, row);
    textureStore(changes, place.xy, place.z, differing);
}
