// Makes a raster straight from a plane, with the shades of `view::shade`. `RasterParams` is generated.

@group(0) @binding(1) var<uniform> blocks: RasterParams;
@group(0) @binding(2) var source: texture_2d_array<u32>;

// Larger blocks are sampled, because some drivers end an invocation that loops for too long.
const MOST_COLUMNS = 20u;
const MOST_ROWS = 2048u;

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let side = 1u << blocks.level;
    let size = vec2(plane.width, plane.height);
    // A raster goes round a torus at most once, so this needs no division, which is slow.
    let block = vec2(blocks.left, blocks.top) + vec2<u32>(pixel.xy);
    let period = (size + side - 1u) >> vec2(blocks.level);
    let start = select(block, block - period, block >= period) << vec2(blocks.level);
    if start.y < plane.top || start.y >= plane.bottom {
        discard;
    }
    let end = min(start + side, vec2(plane.width, plane.bottom));
    let first_column = start.x / TEXEL_CELLS;
    let end_column = (end.x + TEXEL_CELLS - 1u) / TEXEL_CELLS;
    let spacing = (vec2(end_column - first_column, end.y - start.y) - 1u) / vec2(MOST_COLUMNS, MOST_ROWS) + 1u;
    var counts = vec4(0u);
    for (var column = first_column; column < end_column; column += spacing.x) {
        let left = column * TEXEL_CELLS;
        let mask = first_cells(i32(end.x - left)) & ~first_cells(i32(start.x - left));
        for (var row = start.y; row < end.y; row += spacing.y) {
            counts += countOneBits(read(source, column, row) & mask);
        }
    }
    let count = f32(counts.x + counts.y + counts.z + counts.w) * f32(spacing.x) * f32(spacing.y);
    let density = count / (f32(min(side, size.x)) * f32(end.y - start.y));
    return vec4(ceil(sqrt(density) * 255.0) / 255.0);
}
