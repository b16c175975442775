// Reads a state from its planes. A line with a hash sign is repeated for each plane, with the plane's number in its
// place.

@group(0) @binding(16 + #) var source#: texture_2d_array<u32>;

fn read_all(column: u32, row: u32) -> Texels {
    var texels: Texels;
    texels[#] = read(source#, column, row);
    return texels;
}
