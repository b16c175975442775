// Fills a plane with a soup, the same function of position as `world::soup`, or copies one; then clears the cells
// that are under obstacles. `Seed` and DENSITY_BITS are generated.

@group(0) @binding(2) var source: texture_2d_array<u32>;
@group(0) @binding(3) var obstacles: texture_2d_array<u32>;
@group(0) @binding(4) var result: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(5) var<uniform> seed: Seed;

fn scramble(input: vec4<u32>) -> vec4<u32> {
    var value = (input ^ (input >> vec4(16u))) * 0x7feb352du;
    value = (value ^ (value >> vec4(15u))) * 0x846ca68bu;
    return value ^ (value >> vec4(16u));
}

fn random_cells(column: u32, row: u32) -> vec4<u32> {
    let words = 4u * column + vec4(0u, 1u, 2u, 3u);
    let row_key = scramble(vec4(row ^ seed.row_key));
    var cells = vec4(0u - (seed.chance >> DENSITY_BITS));
    for (var digit = countTrailingZeros(seed.chance); digit < DENSITY_BITS; digit++) {
        let digit_key = scramble(vec4(seed.digit_key + digit * 0x9e3779b9u));
        let fair = scramble(scramble(words ^ digit_key) + row_key);
        cells = select(cells & fair, cells | fair, ((seed.chance >> digit) & 1u) == 1u);
    }
    return cells & first_cells(cells_from(column));
}

@compute @workgroup_size(WORKGROUP_SIZE)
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
}
