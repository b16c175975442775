// Makes a raster of densities straight from a plane on the device, with the same shades as `view::shade`.
// `RasterParams` is generated.

@group(0) @binding(1) var<uniform> blocks: RasterParams;
@group(0) @binding(2) var source: texture_2d_array<u32>;

// The most columns of texels and the most rows that are read for one block. Larger blocks are sampled, because some
// drivers end an invocation that loops for too long.
const MOST_COLUMNS = 20u;
const MOST_ROWS = 2048u;

// The cells that one texel of the raster stands for: their rectangle, the columns of texels that hold them, and the
// spacing of the columns and rows that are sampled.
struct Block {
    start: vec2<u32>,
    end: vec2<u32>,
    first_column: u32,
    end_column: u32,
    spacing: vec2<u32>,
}

fn block_at(pixel: vec2<f32>) -> Block {
    let side = 1u << blocks.level;
    // A raster wraps round a torus at most once, so a subtraction can replace a division, which is slow.
    let block = vec2(blocks.left, blocks.top) + vec2<u32>(pixel);
    let period = (vec2(plane.width, plane.height) + side - 1u) >> vec2(blocks.level);
    let start = select(block, block - period, block >= period) << vec2(blocks.level);
    if start.y < plane.top || start.y >= plane.bottom {
        discard;
    }
    let end = min(start + side, vec2(plane.width, plane.bottom));
    let first_column = start.x / TEXEL_CELLS;
    let end_column = (end.x + TEXEL_CELLS - 1u) / TEXEL_CELLS;
    let spacing = (vec2(end_column - first_column, end.y - start.y) - 1u) / vec2(MOST_COLUMNS, MOST_ROWS) + 1u;
    return Block(start, end, first_column, end_column, spacing);
}

fn cells_of(block: Block, column: u32) -> vec4<u32> {
    let left = column * TEXEL_CELLS;
    return first_cells(i32(block.end.x - left)) & ~first_cells(i32(block.start.x - left));
}

fn shade_of(block: Block) -> f32 {
    var counts = vec4(0u);
    for (var column = block.first_column; column < block.end_column; column += block.spacing.x) {
        let mask = cells_of(block, column);
        for (var row = block.start.y; row < block.end.y; row += block.spacing.y) {
            counts += countOneBits(read(source, column, row) & mask);
        }
    }
    let count = f32(counts.x + counts.y + counts.z + counts.w) * f32(block.spacing.x) * f32(block.spacing.y);
    let density = count / (f32(min(1u << blocks.level, plane.width)) * f32(block.end.y - block.start.y));
    return ceil(sqrt(density) * 255.0) / 255.0;
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(shade_of(block_at(pixel.xy)));
}
