// A plane of cells is an array texture, cut into pages, one to a layer, so that it may be larger than any texture.
// A plane that is too large for one allocation is several such slabs, one above another. Each repeats a few ghost rows
// of its neighbours, so that a shader needs only one slab at a time.
//
// A texel holds TEXEL_CELLS cells of a row, dealt out over its four words: cell i is bit i / 4 of word i % 4. So the
// neighbours of most cells are the same bit of another word, and need no shift. The top four bits of each word are
// spare, to make room for a halo when it is stepped. They are clear, as are cells past the right edge.
//
// `SlabLayout` and TEXEL_CELLS are generated.

const WORDS = vec4(0, 1, 2, 3);

@group(0) @binding(0) var<uniform> plane: SlabLayout;

// Returns where a texel is stored: x and y within its page, and the page's layer. A row that the slab does not store
// maps to the slab's last row, so that a shader without bounds checks may ask for any row.
fn locate(column: u32, row: u32) -> vec3<u32> {
    let from_first = row + plane.ghost_rows - plane.top;
    // Find the row's position in the slab. The rows copied from neighbouring slabs wrap round the grid, so try the row
    // as it is, plus the grid's height, and minus it. The right one is the least, because the other two are larger or
    // have underflowed to a huge number.
    let nearest = min(from_first, min(from_first + plane.height, from_first - plane.height));
    let stored = vec2(column, min(nearest, plane.bottom - plane.top + 2u * plane.ghost_rows - 1u));
    let shifts = vec2(plane.page_column_bits, plane.page_row_bits);
    let page = stored >> shifts;
    return vec3(stored - (page << shifts), page.y * plane.pages_across + page.x);
}

fn read(cells: texture_2d_array<u32>, column: u32, row: u32) -> vec4<u32> {
    let place = locate(column, row);
    return textureLoad(cells, place.xy, place.z, 0);
}

// Returns a mask of the first `count` of a texel's 128 cell positions. `count` may be negative or over 128.
fn first_cells(count: i32) -> vec4<u32> {
    let in_word = vec4<u32>(clamp(count, 0, 128) + 3 - WORDS) / 4u;
    return select((vec4(1u) << (in_word & vec4(31u))) - 1u, vec4(~0u), in_word == vec4(32u));
}

// Returns the number of cells from the start of a column of texels to the right edge of the grid.
fn cells_from(column: u32) -> i32 {
    return i32(plane.width - column * TEXEL_CELLS);
}

fn cells_in(column: u32) -> i32 {
    return min(cells_from(column), i32(TEXEL_CELLS));
}

fn column_before(column: u32) -> u32 {
    return select(column, plane.columns, column == 0u) - 1u;
}

fn column_after(column: u32) -> u32 {
    return select(column + 1u, 0u, column + 1u == plane.columns);
}

// Returns 16 cells of a texel, starting at cell 16 * `group`, as consecutive bits.
fn in_order(texel: vec4<u32>, group: u32) -> u32 {
    var bits = (texel >> vec4(4u * group)) & vec4(0xfu);
    bits = (bits | (bits << vec4(6u))) & vec4(0x0303u);
    bits = ((bits | (bits << vec4(3u))) & vec4(0x1111u)) << vec4<u32>(WORDS);
    return bits.x | bits.y | bits.z | bits.w;
}

// Shifts a texel's cells right by `distance` cells, or left if it is negative.
fn moved(texel: vec4<u32>, distance: i32) -> vec4<u32> {
    let by_one = select(texel, texel.wxyz, (distance & 1) != 0);
    let words = select(by_one, by_one.zwxy, (distance & 2) != 0);
    let bits = (distance + 3 - WORDS) >> vec4(2u);
    let size = vec4<u32>(abs(bits));
    return select(select(words >> size, words << size, bits > vec4(0)), vec4(0u), size > vec4(31u));
}

fn wrapped(place: i32, side: u32) -> u32 {
    return select(u32(place) % side, side - 1u - u32(-1 - place) % side, place < 0);
}

// Wraps a position like `wrapped`, but without a division. The position must be at most one side beyond an edge.
fn wrapped_once(place: i32, side: u32) -> u32 {
    return min(u32(place), min(u32(place) + side, u32(place) - side));
}
