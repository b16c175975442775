// Colours the view from the rasters of live cells and obstacles. `ViewParams`, `Placement` and the constants are
// generated. `render/software.rs` does the same on the processor, and a test holds the two together.

@group(0) @binding(0) var<uniform> view: ViewParams;
@group(0) @binding(1) var live: texture_2d<f32>;
@group(0) @binding(2) var<uniform> live_placement: Placement;
@group(0) @binding(3) var obstacles: texture_2d<f32>;
@group(0) @binding(4) var<uniform> obstacle_placement: Placement;

fn colour(packed: u32) -> vec3<f32> {
    return unpack4x8unorm(packed).zyx;
}

// The position in a raster of a point of the view.
fn in_raster(placement: Placement, pixel: vec2<f32>) -> vec2<f32> {
    let place = vec2(placement.start_x, placement.start_y) + pixel * view.blocks_per_pixel;
    let past = place - vec2(placement.seam_x, placement.seam_y);
    let period = vec2(placement.period_x, placement.period_y);
    let again = clamp(past - floor(past / period) * period, vec2(0.0), period * 0.9999999);
    return select(place, again + vec2(placement.restart_x, placement.restart_y), past >= vec2(0.0));
}

fn shade_at(raster: texture_2d<f32>, placement: Placement, place: vec2<f32>) -> f32 {
    let is_inside = all(place >= vec2(0.0)) && all(place < vec2(placement.width, placement.height));
    return select(0.0, textureLoad(raster, vec2<i32>(max(place, vec2(0.0))), 0).x, is_inside);
}

struct Cover {
    shades: vec4<f32>,
    shares: vec4<f32>,
}

// A pixel lies over at most 2 by 2 blocks. Weighing them by area keeps cells from shimmering as the view moves.
fn cover(raster: texture_2d<f32>, placement: Placement, corner: vec2<f32>) -> Cover {
    let first = in_raster(placement, corner);
    let last = in_raster(placement, corner + 0.999);
    let near = min((1.0 - fract(first)) / view.blocks_per_pixel, vec2(1.0));
    let far = 1.0 - near;
    return Cover(
        vec4(
            shade_at(raster, placement, first),
            shade_at(raster, placement, vec2(last.x, first.y)),
            shade_at(raster, placement, vec2(first.x, last.y)),
            shade_at(raster, placement, last),
        ),
        vec4(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y),
    );
}

// Anything alive is at least the sparse colour, so that a lone glider shows from any distance.
fn with_live(under: vec3<f32>, cells: Cover) -> vec4<f32> {
    let occupied = dot(sign(cells.shades), cells.shares);
    let plain = dot(cells.shades, cells.shares) / max(occupied, 1e-6);
    // The larger the blocks, the less those of a soup differ, so differences from the mean are magnified.
    let excess = (plain - view.mean_shade) * view.contrast;
    // In a view that is nearly all empty, the little that there is may be brighter.
    let lift = LIFT * max(1.0 - view.mean_shade / NEARLY_EMPTY, 0.0);
    let shade = mix(lift, 1.0, clamp(plain + excess / (1.0 + abs(excess) / STRETCH), 0.0, 1.0));
    let thin = mix(colour(view.sparse), colour(view.middle), min(shade / MIDDLE_SHADE, 1.0));
    let ink = mix(thin, colour(view.full), max(shade - MIDDLE_SHADE, 0.0) / (1.0 - MIDDLE_SHADE));
    // Where small blocks are few cells each, one cell must not light its whole block.
    let weight = mix(1.0, shade, view.graininess);
    return vec4(mix(under, ink, occupied * weight), occupied * weight);
}

// Scattered obstacles only tint the view from afar, where a wall still shows as a line.
fn obstacle_strength(cells: Cover) -> f32 {
    return dot(max(cells.shades, 0.1 * sign(cells.shades)), cells.shares);
}

// How much of a pixel a line covers, given the distances to it along each axis.
fn line(distances: vec2<f32>, width: f32) -> f32 {
    return clamp(0.5 * width + 0.5 - min(abs(distances.x), abs(distances.y)), 0.0, 1.0);
}

fn to_nearest_multiple(offset: vec2<f32>, spacing: vec2<f32>) -> vec2<f32> {
    return offset - round(offset / spacing) * spacing;
}

// The colour of the cells in a pixel, and how much of it live ones cover.
fn cells_at(pixel: vec2<f32>, trail: f32) -> vec4<f32> {
    let ground = mix(colour(view.background), colour(view.trail), trail);
    let cells = cover(live, live_placement, pixel - 0.5);
    if obstacle_placement.width <= 0.0 {
        return with_live(ground, cells);
    }
    let walls = cover(obstacles, obstacle_placement, pixel - 0.5);
    let both = with_live(mix(ground, colour(view.obstacle), obstacle_strength(walls)), cells);
    // Doubled, so that a wall between two pixels is not half lost in each.
    let presence = min(2.0 * dot(sign(walls.shades), walls.shares), 1.0);
    return vec4(mix(both.rgb, colour(view.obstacle), view.wall_weight * presence), both.a);
}

// Adds the grid lines and the edges of the world.
fn with_lines(cells: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    var result = cells;
    if view.line_strength > 0.0 {
        let from_tenth = pixel - vec2(view.tenth_x, view.tenth_y);
        let cell = vec2(1.0 / view.blocks_per_pixel);
        result = mix(result, colour(view.line), view.line_strength * line(to_nearest_multiple(from_tenth, cell), view.line_width));
        result = mix(result, colour(view.tenth_line), view.line_strength * line(to_nearest_multiple(from_tenth, 10.0 * cell), view.line_width));
    }

    let start = vec2(view.grid_left, view.grid_top);
    let end = vec2(view.grid_right, view.grid_bottom);
    if view.edges == TORUS {
        // The seams are found from the nearer one, because the other may be too far for a float.
        let nearer = select(start, end, abs(end) < abs(start));
        let is_copy = any(pixel < start) || any(pixel > end);
        result = mix(result, colour(view.background), select(0.0, view.copy_dimming, is_copy));
        result = mix(result, colour(view.edge), 0.8 * line(to_nearest_multiple(pixel - nearer, end - start), view.line_width));
    } else if view.edges == BOUNDED {
        let beyond = max(start - pixel, pixel - end);
        let distance = max(beyond.x, beyond.y);
        result = mix(result, colour(view.outside), clamp(distance + 0.5, 0.0, 1.0));
        result = mix(result, colour(view.edge), line(vec2(distance - view.line_width), 2.0 * view.line_width));
    }
    return result;
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = position.xy - vec2(view.left, view.top);
    return vec4(with_lines(cells_at(pixel, 0.0).rgb, pixel), 1.0);
}
