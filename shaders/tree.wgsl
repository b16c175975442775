// The `next_cells` function of `states.wgsl` for a rule table. Four cells, eight bits apart, go down the decision tree
// together.
//
// Generated: FILLS_EMPTY_SPACE, and `descend`, which calls `look_up` once for each level of the tree.

// The entries of every level of the decision tree, end to end.
@group(0) @binding(5) var<storage> entries: array<u32>;

const BYTES = vec4(0u, 8u, 16u, 24u);

fn look_up(nodes: vec4<u32>, cells: Cells, first: u32) -> vec4<u32> {
    // Decode the states of four cells, one to a byte. The first plane is set for any state but 0, and the remaining
    // planes hold the state minus 1 in binary.
    var states = 0u;
    states += ((cells[#] >> first) & 0x01010101u) << (max(#u, 1u) - 1u);
    let at = nodes + ((vec4(states) >> BYTES) & vec4(255u));
    return vec4(entries[at.x], entries[at.y], entries[at.z], entries[at.w]);
}

fn next_cells(around: array<Cells, 9>, place: vec3<u32>) -> Cells {
    let occupied = around[0][0] | around[1][0] | around[2][0] | around[3][0] | around[4][0] | around[5][0]
        | around[6][0] | around[7][0] | around[8][0];
    var next: Cells;
    for (var first = 0u; first < 8u && (FILLS_EMPTY_SPACE || occupied != 0u); first++) {
        let states = descend(around, first);
        let codes = select(2u * states - 1u, vec4(0u), states == vec4(0u));
        next[#] |= dot((codes >> vec4(#u)) & vec4(1u), vec4(1u) << BYTES) << first;
    }
    return next;
}
