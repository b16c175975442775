// Fills a plane with a soup, using the same function of position as `cells::soup`, or else copies another plane. Then
// it clears the cells that are under obstacles. `SoupParams` and DENSITY_BITS are generated.

@group(0) @binding(2) var source: texture_2d_array<u32>;
@group(0) @binding(3) var obstacles: texture_2d_array<u32>;
@group(0) @binding(4) var result: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(5) var<uniform> seed: SoupParams;

// Rearranges 128 consecutive cells, 32 to a word, into the interleaved order of a texel.
fn dealt(in_order: vec4<u32>) -> vec4<u32> {
    var words = vec4(0u);
    for (var part = 0u; part < 4u; part++) {
        var bits = (vec4(in_order[part]) >> vec4<u32>(WORDS)) & vec4(0x11111111u);
        bits = (bits | (bits >> vec4(3u))) & vec4(0x03030303u);
        bits = (bits | (bits >> vec4(6u))) & vec4(0x000f000fu);
        words |= ((bits | (bits >> vec4(12u))) & vec4(0xffu)) << vec4(8u * part);
    }
    return words;
}

fn random_cells(column: u32, row: u32) -> vec4<u32> {
    let start = column * TEXEL_CELLS;
    let words = start / 32u + vec4<u32>(WORDS);
    let row_key = scramble(vec4(row ^ seed.row_key));
    var cells = vec4(0u - (seed.chance >> DENSITY_BITS));
    for (var digit = countTrailingZeros(seed.chance); digit < DENSITY_BITS; digit++) {
        let digit_key = scramble(vec4(seed.digit_key + digit * 0x9e3779b9u));
        let fair = scramble(scramble(words ^ digit_key) + row_key);
        cells = select(cells & fair, cells | fair, ((seed.chance >> digit) & 1u) == 1u);
    }
    return (dealt(cells) >> vec4(start % 32u / 4u)) & first_cells(cells_in(column));
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    for (var row = band.top; row < band.bottom; row++) {
        var cells = random_cells(band.column, row);
        if seed.copies != 0u {
            cells = read(source, band.column, row);
        }
        if seed.masks != 0u {
            cells &= ~read(obstacles, band.column, row);
        }
        let place = locate(band.column, row);
        textureStore(result, place.xy, place.z, cells);
    }
    finish(id.x % LANES);
}
