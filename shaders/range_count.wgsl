// Counts each cell's neighbours under a long-range rule. An invocation takes a quarter of a texel. A dispatch has one
// row of workgroups for each row of a band, and one layer for each quarter. The neighbourhood is a list of terms, each
// of which is up to 32 cells of one row that share a weight.
//
// This is appended to `range.wgsl`. Generated: `RangeTerm`, TERMS, and `is_live`, which tests counts.

@group(0) @binding(5) var<storage> signals: array<u32>;
@group(0) @binding(8) var<storage> terms: array<RangeTerm>;
@group(0) @binding(9) var<storage, read_write> answers: array<u32>;

const QUARTER = TEXEL_CELLS / 4u;

// Returns the weighted number of neighbours that one term, a run of cells selected by `mask`, gives each of four
// consecutive cells. An invocation counts for 28 cells, and `group`, from 0 to 6, says which four. `cells` holds 64
// cells of the term's row, starting where the run starts for the first of the 28.
fn counted(cells: vec2<u32>, group: u32, mask: u32, weights: vec4<i32>) -> vec4<i32> {
    let shifts = vec4<u32>(WORDS) + 4u * group;
    let seen = (vec4(cells.x) >> shifts) | (vec4(cells.y << 1u) << (31u - shifts));
    return vec4<i32>(countOneBits(seen & vec4(mask))) * weights;
}

fn answer(counts: vec4<i32>, group: u32) -> u32 {
    return dot(vec4<u32>(is_live(counts)), vec4(1u, 1u << 8u, 1u << 16u, 1u << 24u)) << group;
}

fn count(left: u32, y: u32) -> u32 {
    // An invocation counts for 28 cells, in seven groups of four. The groups are separate variables, because an indexed
    // array would not stay in registers.
    var c0 = vec4(0); var c1 = c0; var c2 = c0; var c3 = c0; var c4 = c0; var c5 = c0; var c6 = c0;
    for (var nth = 0u; nth < TERMS; nth++) {
        let term = terms[nth];
        let x = left + term.column;
        let at = signal_index(term.signal, y + term.row, x / 32u);
        let words = vec3(signals[at], signals[at + 1u], signals[at + 2u]);
        let cells = (words.xy >> vec2(x % 32u)) | ((words.yz << vec2(1u)) << vec2(31u - x % 32u));
        let by_parity = vec2(term.even_weight, term.odd_weight);
        let weights = select(by_parity.xyxy, by_parity.yxyx, y % 2u == 1u);
        c0 += counted(cells, 0u, term.mask, weights);
        c1 += counted(cells, 1u, term.mask, weights);
        c2 += counted(cells, 2u, term.mask, weights);
        c3 += counted(cells, 3u, term.mask, weights);
        c4 += counted(cells, 4u, term.mask, weights);
        c5 += counted(cells, 5u, term.mask, weights);
        c6 += counted(cells, 6u, term.mask, weights);
    }
    return answer(c0, 0u) | answer(c1, 1u) | answer(c2, 2u) | answer(c3, 3u) | answer(c4, 4u) | answer(c5, 5u)
        | answer(c6, 6u);
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    let y = band.top + id.y;
    if y < band.bottom {
        answers[4u * answer_index(band.column, y) + id.z] = count(band.column * TEXEL_CELLS + id.z * QUARTER, y);
    }
    finish(id.x % LANES);
}
