// Advances a plane by DEPTH generations, with one read and one write of each texel.
//
// An invocation walks down a column of texels, two rows at a time. The rows pass through DEPTH stages, each a
// generation, and each keeps only the sums of its last two rows, in registers. Nothing is shared between
// invocations: workgroup memory would save the halo's work, but needs a barrier for every stage.
//
// The halo is one more word. Its low half continues the texel to the right and its high half leads into it from the
// left, so the five words form a ring. Each generation spoils one more cell each way from the middle of that word.
//
// Generated: DEPTH, WRAPS, RAGGED (a torus whose width is not whole texels), OBSTACLES, and the rule as `Row`,
// `summarise` and `next_pair`.

@group(0) @binding(2) var source: texture_2d_array<u32>;
@group(0) @binding(3) var obstacles: texture_2d_array<u32>;
@group(0) @binding(4) var result: texture_storage_2d_array<rgba32uint, write>;

const HALO = 16u;
const RIGHT_HALO = 0xffffu;

struct Words {
    texel: vec4<u32>,
    halo: u32,
}

struct Line {
    x: Row,
    y: Row,
    z: Row,
    w: Row,
    halo: Row,
}

// The cells of a row that may be alive. Without obstacles, all rows inside the grid have the same.
struct Open {
    words: Words,
    inside: u32,
}

struct Stage {
    above: Line,
    upper: Line,
    upper_open: Open,
}

struct Pair {
    first: Words,
    second: Words,
    first_open: Open,
    second_open: Open,
}

// The invocation's column and those beside it, and which of their cells lie in the grid.
struct Columns {
    left: u32,
    own: u32,
    right: u32,
    inside: Words,
}

fn word_row(before: u32, word: u32, after: u32) -> Row {
    return summarise((word << 1u) | (before >> 31u), word, (word >> 1u) | (after << 31u));
}

fn line_of(words: Words) -> Line {
    let t = words.texel;
    return Line(
        word_row(words.halo, t.x, t.y),
        word_row(t.x, t.y, t.z),
        word_row(t.y, t.z, t.w),
        word_row(t.z, t.w, words.halo),
        word_row(t.w, words.halo, t.x),
    );
}

fn both(a: Words, b: Words) -> Words {
    return Words(a.texel & b.texel, a.halo & b.halo);
}

fn masked(words: Words, open: Open, columns: Columns) -> Words {
    if OBSTACLES {
        return both(words, open.words);
    }
    if WRAPS {
        return words;
    }
    return both(both(words, columns.inside), Words(vec4(open.inside), open.inside));
}

// Takes rows y and y + 1, and gives the next generation of rows y - 1 and y.
fn advance(stage: ptr<function, Stage>, pair: Pair, columns: Columns) -> Pair {
    let a = (*stage).above;
    let b = (*stage).upper;
    let open = (*stage).upper_open;
    let c = line_of(pair.first);
    let d = line_of(pair.second);
    *stage = Stage(c, d, pair.second_open);
    let x = next_pair(a.x, b.x, c.x, d.x);
    let y = next_pair(a.y, b.y, c.y, d.y);
    let z = next_pair(a.z, b.z, c.z, d.z);
    let w = next_pair(a.w, b.w, c.w, d.w);
    let halo = next_pair(a.halo, b.halo, c.halo, d.halo);
    let first = masked(Words(vec4(x.x, y.x, z.x, w.x), halo.x), open, columns);
    let second = masked(Words(vec4(x.y, y.y, z.y, w.y), halo.y), pair.first_open, columns);
    return Pair(first, second, open, pair.first_open);
}

// The first and the last HALO cells of a row, in their low bits. A shorter row is repeated.
fn ends_of(cells: texture_2d_array<u32>, row: u32) -> vec2<u32> {
    let width = plane.width;
    var start = read(cells, 0u, row).x;
    if width < HALO {
        start |= start << width;
        start |= start << (2u * width);
        start |= select(0u, start << (4u * width), width < 8u);
        start |= select(0u, start << (8u * width), width < 4u);
        start |= select(0u, start << (16u * width), width < 2u);
        return vec2(start, start >> ((width - HALO % width) % width)) & vec2(RIGHT_HALO);
    }
    let words = vec2(width - HALO, width - 1u) / 32u;
    let low = read(cells, words.x / 4u, row)[words.x % 4u];
    let high = read(cells, words.y / 4u, row)[words.y % 4u];
    let shift = (width - HALO) % 32u;
    return vec2(start, (low >> shift) | ((high << 1u) << (31u - shift))) & vec2(RIGHT_HALO);
}

// A word's share of HALO cells that start `offset` cells into it.
fn placed(cells: u32, offset: i32) -> u32 {
    let moved = select(cells >> u32(-offset), cells << u32(offset), offset >= 0);
    return select(0u, moved, offset > -i32(HALO) && offset < 32);
}

fn fetch(cells: texture_2d_array<u32>, columns: Columns, row: u32) -> Words {
    let left = read(cells, columns.left, row).w & ~RIGHT_HALO;
    let right = read(cells, columns.right, row).x & RIGHT_HALO;
    var words = Words(read(cells, columns.own, row), left | right);
    let end = cells_from(columns.own);
    if RAGGED && (columns.own == 0u || end < i32(TEXEL_CELLS + HALO)) {
        let ends = ends_of(cells, row);
        words = both(words, columns.inside);
        words.texel |= vec4(placed(ends.x, end), placed(ends.x, end - 32), placed(ends.x, end - 64), placed(ends.x, end - 96));
        words.halo |= (placed(ends.x, end - 128) & RIGHT_HALO) | select(0u, ends.y << HALO, columns.own == 0u);
    }
    return words;
}

fn open_at(columns: Columns, row: u32) -> Open {
    let inside = select(0u, ~0u, WRAPS || row < plane.height);
    if !OBSTACLES {
        return Open(columns.inside, inside);
    }
    let blocked = fetch(obstacles, columns, min(row, plane.height - 1u));
    let free = Words(~blocked.texel, ~blocked.halo);
    if WRAPS {
        return Open(free, inside);
    }
    return Open(both(both(free, columns.inside), Words(vec4(inside), inside)), inside);
}

fn cells_at(columns: Columns, row: u32, open: Open) -> Words {
    if WRAPS {
        return fetch(source, columns, row);
    }
    return masked(fetch(source, columns, min(row, plane.height - 1u)), open, columns);
}

fn columns_at(own: u32) -> Columns {
    let end = cells_from(own);
    let halo = (first_cells(end - i32(TEXEL_CELLS)).x & RIGHT_HALO) | select(~RIGHT_HALO, 0u, own == 0u);
    return Columns((own + plane.columns - 1u) % plane.columns, own, (own + 1u) % plane.columns, Words(first_cells(end), halo));
}

// On a bounded grid the rows above the first are very large numbers, and so lie outside like those below.
fn row_after(row: u32) -> u32 {
    return select(row + 1u, 0u, WRAPS && row + 1u == plane.height);
}

fn store(band: Band, columns: Columns, row: u32, words: Words) {
    if row - band.top < band.bottom - band.top {
        let place = locate(band.column, row);
        textureStore(result, place.xy, place.z, select(words.texel, words.texel & columns.inside.texel, RAGGED));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    if band.top == band.bottom {
        return;
    }
    let columns = columns_at(band.column);
    // Separate variables and no loop over them, because an indexed array would leave the registers.
    var s1: Stage; var s2: Stage; var s3: Stage; var s4: Stage;
    var s5: Stage; var s6: Stage; var s7: Stage; var s8: Stage;
    var row = select(band.top - DEPTH, (band.top + plane.height - DEPTH % plane.height) % plane.height, WRAPS);
    // What comes out in the first DEPTH turns lies above the band, and is not stored.
    for (var out = i32(band.top) - i32(2u * DEPTH); out < i32(band.bottom); out += 2) {
        let second_row = row_after(row);
        let first_open = open_at(columns, row);
        let second_open = open_at(columns, second_row);
        var pair = Pair(cells_at(columns, row, first_open), cells_at(columns, second_row, second_open), first_open, second_open);
        row = row_after(second_row);
        pair = advance(&s1, pair, columns);
        if DEPTH > 1u { pair = advance(&s2, pair, columns); }
        if DEPTH > 2u { pair = advance(&s3, pair, columns); }
        if DEPTH > 3u { pair = advance(&s4, pair, columns); }
        if DEPTH > 4u { pair = advance(&s5, pair, columns); }
        if DEPTH > 5u { pair = advance(&s6, pair, columns); }
        if DEPTH > 6u { pair = advance(&s7, pair, columns); }
        if DEPTH > 7u { pair = advance(&s8, pair, columns); }
        store(band, columns, u32(out), pair.first);
        store(band, columns, u32(out + 1), pair.second);
    }
}
