// Finds the hexagon or triangle under a pixel, as `render/polygons.rs` does on the processor. This is appended to
// `world.wgsl`. `view/tiling.rs` describes the shapes.

// Maps a point on the screen to the view of square cells, for which the rasters are made. Hexagons are drawn by
// shearing that view and triangles by stretching it, which this undoes. For square cells it does nothing.
fn unsheared(pixel: vec2<f32>) -> vec2<f32> {
    if !HEXAGONS && !TRIANGLES {
        return pixel;
    }
    let offset = pixel - vec2(view.middle_x, view.middle_y);
    let down = select(offset.y / ROW_SPACING * vec2(0.5, 1.0), vec2(0.0, offset.y / TRIANGLE_HEIGHT), TRIANGLES);
    return vec2(view.square_middle_x + offset.x, view.square_middle_y) + down;
}

// Finds the hexagonal cell at a point that `unsheared` has returned. Returns its centre, and the distance in pixels
// from the point to its outline.
fn hexagon_at(pixel: vec2<f32>) -> vec3<f32> {
    let origin = vec2(view.tenth_x, view.tenth_y);
    let place = (pixel - origin) / view.cell_pixels - 0.5;
    let x = fract(place.x) - vec4(0.0, 1.0, 0.0, 1.0);
    let y = fract(place.y) - vec4(0.0, 0.0, 1.0, 1.0);
    let squares = x * x + y * y - x * y;
    let upper = vec2(min(squares.x, squares.y), max(squares.x, squares.y));
    let lower = vec2(min(squares.z, squares.w), max(squares.z, squares.w));
    let is_lower = lower.x < upper.x;
    let cell = floor(place) + vec2<f32>(vec2(select(squares.y < squares.x, squares.w < squares.z, is_lower), is_lower));
    let second = min(max(upper.x, lower.x), min(upper.y, lower.y));
    return vec3(origin + (cell + 0.5) * view.cell_pixels, (second - min(upper.x, lower.x)) / 2.0 * view.cell_pixels);
}

struct TrianglePlace {
    middle: vec2<f32>,
    // The nearer of the cell's slanted edges: -1 for the left one, and 1 for the right one.
    side: f32,
    // The distance in pixels to that edge, along the row.
    inset: f32,
}

// Finds the triangular cell at a point that `unsheared` has returned.
fn triangle_at(pixel: vec2<f32>) -> TrianglePlace {
    let origin = vec2(view.tenth_x, view.tenth_y);
    let place = (pixel - origin) / view.cell_pixels;
    let square = floor(place);
    let within = place - square - vec2(0.5, 0.0);
    let points_up = fract((square.x + square.y + f32(view.tenth_points_up)) / 2.0) > 0.25;
    let side = select(1.0, -1.0, within.x < 0.0);
    let inset = select(1.0 - within.y, within.y, points_up) - abs(within.x);
    let cell = square + vec2(select(0.0, side, inset < 0.0), 0.0);
    let middle = origin + (cell + 0.5) * view.cell_pixels;
    return TrianglePlace(middle, select(side, -side, inset < 0.0), abs(inset) * view.cell_pixels);
}

// Returns the colour of the cells at a point on the screen.
fn cells_at(on_screen: vec2<f32>) -> vec3<f32> {
    let exact = unsheared(on_screen);
    let is_large = view.cell_pixels >= SMALLEST_POLYGON;
    if TRIANGLES {
        // A pixel on a slanted edge blends the triangles on both sides of it.
        let place = triangle_at(exact);
        let own = colour_at(floor(select(exact, place.middle, is_large)) + 0.5, exact);
        let other = colour_at(floor(place.middle + vec2(place.side * view.cell_pixels, 0.0)) + 0.5, exact);
        return select(own, mix(own, other, saturate(0.5 - place.inset * ROW_SPACING)), is_large);
    }
    if HEXAGONS {
        return colour_at(floor(select(exact, hexagon_at(exact).xy, is_large)) + 0.5, exact);
    }
    return colour_at(exact, exact);
}

// Returns the distance on the screen from a point to the outline of its hexagon or triangle.
fn to_outline(pixel: vec2<f32>) -> f32 {
    if HEXAGONS {
        return hexagon_at(pixel).z;
    }
    let place = triangle_at(pixel);
    return min(place.inset * ROW_SPACING, (0.5 * view.cell_pixels - abs(pixel.y - place.middle.y)) * TRIANGLE_HEIGHT);
}

// Moves a point along its row, so that the slanted edges of triangles come to lie on the edges of their squares. The
// sides of a grid then follow its triangles.
fn straightened(pixel: vec2<f32>) -> vec2<f32> {
    if !TRIANGLES {
        return pixel;
    }
    let place = triangle_at(pixel);
    let x = place.middle.x + place.side * max(0.5 * view.cell_pixels - place.inset, 0.0);
    return vec2(select(pixel.x, x, view.cell_pixels >= SMALLEST_POLYGON), pixel.y);
}

// Scales a point of the view of squares so that vertical distances are as long as they are on the screen.
fn stretched(pixel: vec2<f32>) -> vec2<f32> {
    return pixel * vec2(1.0, select(1.0, TRIANGLE_HEIGHT, TRIANGLES));
}
