// Lets `states.wgsl` read each cell's answer under a long-range rule, which is whether its neighbour count gives a live
// cell. The bits are shifted up by one, as that shader's rows are. This is appended to `range.wgsl`.

@group(0) @binding(5) var<storage> answers: array<vec4<u32>>;

fn answer_at(place: vec3<u32>) -> u32 {
    let quarters = (answers[answer_index(place.x, place.y)] >> vec4(8u * place.z)) & vec4(0x7fu);
    return dot(quarters, vec4(1u << 1u, 1u << 8u, 1u << 15u, 1u << 22u));
}
