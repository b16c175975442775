// Reads single cells at any position, including beyond the edges of a grid of any topology.
//
// A line with a hash sign is repeated for each plane, with the plane's number in its place. Generated: EDGES and its
// values, AXIS, SHIFT, `read_all`, and LOOKS_FAR, which is true if a position may be more than one cell beyond an edge.

fn word_of(texels: Texels, word: u32) -> Cells {
    var cells: Cells;
    cells[#] = texels[#][word];
    return cells;
}

// Maps a position that may be beyond an edge to the cell of the grid that is glued there. `GluedGrid::source` gives the
// same answer on the host.
fn source_of(place: vec2<i32>) -> vec2<u32> {
    let sides = vec2(plane.width, plane.height);
    let is_beyond = vec2<u32>(place) >= sides;
    if !any(is_beyond) {
        return vec2<u32>(place);
    }
    let nearest = vec2<u32>(clamp(place, vec2(0), vec2<i32>(sides) - 1));
    var cell = vec2(wrapped_once(place.x, sides.x), wrapped_once(place.y, sides.y));
    if LOOKS_FAR {
        cell = vec2(wrapped(place.x, sides.x), wrapped(place.y, sides.y));
    }
    let side = sides[AXIS];
    if EDGES == SHIFTED_TORUS && is_beyond[1 - AXIS] {
        cell[AXIS] = wrapped_once(i32(cell[AXIS]) + select(SHIFT, -SHIFT, place[1 - AXIS] < 0), side);
    } else if EDGES == KLEIN_BOTTLE && is_beyond[1 - AXIS] {
        cell[AXIS] = wrapped_once(i32(side - 1u - cell[AXIS]) - SHIFT, side);
    } else if EDGES == CROSS_SURFACE {
        cell = select(select(cell, sides - 1u - cell, is_beyond.yx), nearest, all(is_beyond));
    } else if EDGES == SPHERE {
        cell = select(nearest.yx, nearest, all(is_beyond));
    }
    return cell;
}

// Returns the state of one cell, with each plane's bit in the lowest bit of its word. Beyond a bounded grid it is 0.
fn cell_at(place: vec2<i32>) -> Cells {
    var cells: Cells;
    if EDGES != BOUNDED || all(vec2<u32>(place) < vec2(plane.width, plane.height)) {
        let cell = source_of(place);
        let index = cell.x % TEXEL_CELLS;
        let words = word_of(read_all(cell.x / TEXEL_CELLS, cell.y), index % 4u);
        cells[#] = (words[#] >> (index / 4u)) & 1u;
    }
    return cells;
}
