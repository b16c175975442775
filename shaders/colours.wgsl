// Makes a raster that has a colour for each block as well as a shade, as `view/colours.rs` does on the host. This is
// appended to `density.wgsl`. A line with a hash sign is repeated for each plane of the state. SAMPLES and HAS_MARKS
// are generated.

// The packed colour of each state, indexed by the code that its planes' bits spell, four to a vector.
@group(0) @binding(3) var<uniform> inks: array<vec4<u32>, 128>;
@group(0) @binding(4 + #) var state#: texture_2d_array<u32>;

const MOST_SAMPLED_ROWS = 512u;

fn ink_of(code: u32) -> vec3<f32> {
    return unpack4x8unorm(inks[code / 4u][code % 4u]).zyx;
}

@fragment
fn coloured(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let block = block_at(pixel.xy);
    let shade = shade_of(block);
    if shade == 0.0 && !HAS_MARKS {
        return vec4(0.0);
    }
    var sum = vec4(0.0);
    let spacing = (block.end.y - block.start.y - 1u) / MOST_SAMPLED_ROWS + 1u;
    for (var row = block.start.y; row < block.end.y && sum.a < SAMPLES; row += spacing) {
        for (var column = block.first_column; column < block.end_column && sum.a < SAMPLES; column += block.spacing.x) {
            let texel# = read(state#, column, row);
            var found = vec4(0u);
            found |= texel#;
            found = select(found, texel0, shade > 0.0) & cells_of(block, column);
            while any(found != vec4(0u)) && sum.a < SAMPLES {
                let firsts = 4u * countTrailingZeros(found) + vec4<u32>(WORDS);
                let cell = min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
                var code = 0u;
                code |= ((texel#[cell % 4u] >> (cell / 4u)) & 1u) << #u;
                sum += vec4(ink_of(code), 1.0);
                found &= found - vec4<u32>(firsts == vec4(cell));
            }
        }
    }
    if sum.a == 0.0 {
        return vec4(shade, ink_of(1u) * sign(shade));
    }
    return vec4(shade, ceil(sum.rgb / sum.a * 255.0 - 0.01) / 255.0);
}
