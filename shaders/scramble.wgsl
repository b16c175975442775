// The integer hash function of `cells::soup`, for four values at once.

fn scramble(input: vec4<u32>) -> vec4<u32> {
    var value = (input ^ (input >> vec4(16u))) * 0x7feb352du;
    value = (value ^ (value >> vec4(15u))) * 0x846ca68bu;
    return value ^ (value >> vec4(16u));
}
