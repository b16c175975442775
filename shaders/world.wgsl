// Colours the view from the rasters of live cells, obstacles, active cells, ages and clouds. `render/software.rs` does
// the same on the processor, and a test holds the two together.
//
// `ViewParams`, `Placement` and the constants are generated. Every `if` is on one of the constants of `ShaderParts`,
// and none is on a uniform: a software adapter pays even for the branches that it does not take, and Mesa 22.3's
// lavapipe would compile the shader again for each draw, and never free it.

@group(0) @binding(0) var<uniform> view: ViewParams;
@group(0) @binding(1) var live: texture_2d<f32>;
@group(0) @binding(2) var<uniform> live_placement: Placement;
@group(0) @binding(3) var obstacles: texture_2d<f32>;
@group(0) @binding(4) var<uniform> obstacle_placement: Placement;
@group(0) @binding(5) var changes: texture_2d<f32>;
@group(0) @binding(6) var<uniform> change_placement: Placement;
@group(0) @binding(7) var ages: texture_2d<f32>;
@group(0) @binding(8) var<uniform> age_placement: Placement;
@group(0) @binding(9) var clouds: texture_2d<f32>;
@group(0) @binding(10) var<uniform> cloud_placement: Placement;

fn colour(packed: u32) -> vec3<f32> {
    return unpack4x8unorm(packed).zyx;
}

// Maps a pixel of the view to its position in a raster, in blocks. On a torus it wraps round.
fn in_raster(placement: Placement, pixel: vec2<f32>) -> vec2<f32> {
    let place = vec2(placement.start_x, placement.start_y) + pixel * placement.blocks_per_pixel;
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

// Returns the shades of the 2 by 2 blocks that a pixel can lie over, and the share of the pixel that each covers.
// Weighting by area keeps cells from shimmering as the view moves.
fn cover(raster: texture_2d<f32>, placement: Placement, corner: vec2<f32>) -> Cover {
    let first = in_raster(placement, corner);
    let last = in_raster(placement, corner + 0.999);
    let near = min((1.0 - fract(first)) / placement.blocks_per_pixel, vec2(1.0));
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

fn ink_at(place: vec2<f32>) -> vec4<f32> {
    let is_inside = all(place >= vec2(0.0)) && all(place < vec2(live_placement.width, live_placement.height));
    return select(vec4(0.0), textureLoad(live, vec2<i32>(max(place, vec2(0.0))), 0), is_inside);
}

// Sums the colours of the blocks under a pixel, weighted by area. If `of_live` is true, only blocks with live cells
// count. If it is false, only blocks with no live cells but with marks count, such as those of a History rule. The
// fourth component is the sum of the weights.
fn tint(corner: vec2<f32>, of_live: bool) -> vec4<f32> {
    let first = in_raster(live_placement, corner);
    let last = in_raster(live_placement, corner + 0.999);
    let inks = mat4x4(ink_at(first), ink_at(vec2(last.x, first.y)), ink_at(vec2(first.x, last.y)), ink_at(last));
    let parts = transpose(inks);
    let is_wanted = select(sign(parts[1] + parts[2] + parts[3]) * (1.0 - sign(parts[0])), sign(parts[0]), of_live);
    let shares = cover(live, live_placement, corner).shares * is_wanted;
    return vec4((inks * shares).yzw, dot(shares, vec4(1.0)));
}

// The 3 by 3 blocks around a pixel, by column, with two sets of weights: by the area that the pixel covers, and by a
// quadratic spline, so that a glow has no corners.
struct Surroundings {
    shades: mat3x3<f32>,
    occupied: mat3x3<f32>,
    covered: array<vec3<f32>, 2>,
    smoothed: array<vec3<f32>, 2>,
}

fn surroundings(raster: texture_2d<f32>, placement: Placement, pixel: vec2<f32>) -> Surroundings {
    let place = in_raster(placement, pixel);
    let block = vec2<i32>(floor(place));
    let columns = block.x + vec3(-1, 0, 1);
    let rows = block.y + vec3(-1, 0, 1);
    let is_across = vec3<f32>(vec3<u32>(columns) < vec3(u32(placement.width)));
    let is_down = vec3<f32>(vec3<u32>(rows) < vec3(u32(placement.height)));
    let left = column_of(raster, columns.x, rows) * is_down * is_across.x;
    let middle = column_of(raster, columns.y, rows) * is_down * is_across.y;
    let right = column_of(raster, columns.z, rows) * is_down * is_across.z;
    let inset = fract(place);
    let pixels = 1.0 / placement.blocks_per_pixel;
    let covered = weights(max(0.5 - inset * pixels, vec2(0.0)), max(0.5 - (1.0 - inset) * pixels, vec2(0.0)));
    let smoothed = weights(0.5 * (1.0 - inset) * (1.0 - inset), 0.5 * inset * inset);
    return Surroundings(mat3x3(left, middle, right), mat3x3(sign(left), sign(middle), sign(right)), covered, smoothed);
}

fn column_of(raster: texture_2d<f32>, x: i32, rows: vec3<i32>) -> vec3<f32> {
    return vec3(
        textureLoad(raster, vec2(x, rows.x), 0).x,
        textureLoad(raster, vec2(x, rows.y), 0).x,
        textureLoad(raster, vec2(x, rows.z), 0).x,
    );
}

// Returns the weights of three blocks across and of three blocks down, given the weights of the blocks before and after
// the middle one. Each three sum to 1.
fn weights(before: vec2<f32>, after: vec2<f32>) -> array<vec3<f32>, 2> {
    let middle = 1.0 - before - after;
    return array(vec3(before.x, middle.x, after.x), vec3(before.y, middle.y, after.y));
}

fn weighed(blocks: mat3x3<f32>, by: array<vec3<f32>, 2>) -> f32 {
    return dot(blocks * by[0], by[1]);
}

fn greatest(blocks: mat3x3<f32>) -> f32 {
    let most = max(blocks[0], max(blocks[1], blocks[2]));
    return max(most.x, max(most.y, most.z));
}

// Returns the colour at `place` on a gradient from `low` at 0, through `middle` at `knee`, to `high` at 1.
fn ramp(low: u32, middle: u32, high: u32, knee: f32, place: f32) -> vec3<f32> {
    let lower = mix(colour(low), colour(middle), clamp(place / knee, 0.0, 1.0));
    return mix(lower, colour(high), clamp((place - knee) / (1.0 - knee), 0.0, 1.0));
}

fn glow_colour(strength: f32) -> vec3<f32> {
    return ramp(view.faint, view.vivid, view.full, 0.5, (strength - FAINT_GLOW) / (1.0 - FAINT_GLOW));
}

// Returns how bright to draw live cells, from 0 to 1, given `plain`, the mean shade of the occupied blocks under the
// pixel. Even 0 is drawn in the palette's `sparse` colour, so that a lone glider shows from any distance.
fn brightness(plain: f32, contrast: f32) -> f32 {
    // Large blocks of a soup all have much the same density, so magnify differences from the mean to show its
    // structure.
    let excess = (plain - view.mean_shade) * contrast;
    // In a view that is nearly empty, brighten the few cells that there are.
    let lift = LIFT * max(1.0 - view.mean_shade / NEARLY_EMPTY, 0.0);
    return mix(lift, 1.0, clamp(plain + excess / (1.0 + abs(excess) / STRETCH), 0.0, 1.0));
}

// Blends the glow of a pixel's own activity with that of the clouds, the more so the more crowded the place is.
fn with_clouds(glow: f32, pixel: vec2<f32>) -> f32 {
    let near = surroundings(clouds, cloud_placement, pixel);
    let shade = weighed(near.shades, near.smoothed);
    let excess = (shade - view.cloud_mean) * view.cloud_contrast;
    let cloud = max(CLOUD_GLOW + CLOUD_SWING * excess / (1.0 + abs(excess)), 0.0);
    let crowding = saturate((shade / view.crowded_shade - CROWDING_FROM) / (1.0 - CROWDING_FROM));
    return mix(glow, cloud, view.cloud_weight * crowding);
}

// Under a theme, returns the colour of the cells under a pixel, which go from `young` to `old` at this `pace` as they
// age. The fourth component is the share of the pixel whose cells have an age, because they have been born or died.
fn aged_colour(young: u32, old: u32, pace: f32, pixel: vec2<f32>) -> vec4<f32> {
    let past = cover(ages, age_placement, pixel - 0.5);
    let known = dot(sign(past.shades), past.shares);
    let lost = (known - dot(past.shades, past.shares)) / max(known, 1e-6);
    return vec4(mix(colour(young), colour(old), saturate(lost * pace)), known);
}

// Draws the live cells and their activity over the colour `under`, of which the share `walled` is that of obstacles.
fn with_live(under: vec3<f32>, walled: f32, pixel: vec2<f32>) -> vec3<f32> {
    let cells = cover(live, live_placement, pixel - 0.5);
    let occupied = dot(sign(cells.shades), cells.shares);
    let plain = dot(cells.shades, cells.shares) / max(occupied, 1e-6);
    let shade = brightness(plain, view.contrast);
    // Where a block is only a few cells, fade it by its shade, so that one live cell does not light the whole block.
    let weight = occupied * mix(1.0, shade, view.graininess);
    let still = mix(colour(view.background), colour(view.sparse), min(ASH + brightness(plain, 0.0) * 1.5, 1.0));
    if AGE {
        let near = surroundings(ages, age_placement, pixel);
        let known = weighed(near.occupied, near.smoothed);
        let youth = mix(greatest(near.shades), weighed(near.shades, near.smoothed) / max(known, 1e-6), view.distance);
        let ink = mix(still, glow_colour(youth), min(youth / FAINT_GLOW, 1.0));
        return mix(under, ink, mix(occupied, max(occupied, known), view.distance * (1.0 - view.graininess)));
    }
    if !ACTIVITY && STATES {
        let ink = tint(pixel - 0.5, true);
        return mix(under, ink.rgb / max(ink.a, 1e-6), occupied * mix(FAINTEST_STATE, 1.0, shade));
    }
    if THEMED {
        let ink = aged_colour(view.full, view.long_alive, view.alive_pace, pixel).rgb;
        return mix(under, ink, occupied * mix(FAINTEST_STATE, 1.0, shade));
    }
    if !ACTIVITY {
        return mix(under, ramp(view.sparse, view.middle, view.full, MIDDLE_SHADE, shade), weight);
    }
    // Close up, a live cell is bright if it or a neighbour is active, and activity has a halo. From afar, it glows.
    let near = surroundings(changes, change_placement, pixel);
    let halo = CLOSE_HALO * view.halo * weighed(near.shades, near.smoothed) * (1.0 - walled);
    let ink = select(view.settled, view.full, greatest(near.shades) > 0.0);
    let close = mix(mix(under, colour(view.faint), halo), colour(ink), weight);
    if !DISTANT {
        return close;
    }
    let glows = near.occupied * view.least_glow + near.shades * view.exposure;
    var glow = CORE * weighed(glows, near.covered) + HALO * weighed(glows, near.smoothed);
    if CLOUDS {
        glow = with_clouds(glow, pixel);
    }
    let far = mix(mix(under, still, occupied), glow_colour(glow), min(glow / FAINT_GLOW, 1.0));
    return mix(close, far, view.distance);
}

// Returns how much of a pixel is covered by lines of this width, given the distance to the nearest one along each axis.
// Among square cells a line is snapped to whole pixels, so that all lines are equally sharp and equally bright.
fn line(distances: vec2<f32>, width: f32) -> f32 {
    if HEXAGONS || TRIANGLES {
        return saturate(0.5 * width + 0.5 - min(abs(distances.x), abs(distances.y)));
    }
    return f32(any(abs(distances - LINE_BIAS) < vec2(0.5 * width)));
}

fn to_nearest_multiple(offset: vec2<f32>, spacing: vec2<f32>) -> vec2<f32> {
    return offset - round(offset / spacing) * spacing;
}

// Colours the point `exact` from the cells at `pixel`, which is the pixel it lies in, or the middle of its cell. Both
// are in the view of squares.
fn colour_at(pixel: vec2<f32>, exact: vec2<f32>) -> vec3<f32> {
    var ground = colour(view.background);
    if TRAILS {
        let past = cover(ages, age_placement, pixel - 0.5);
        let strengths = clamp((past.shades - view.trail_end) / (TRAIL_FULL - view.trail_end), vec4(0.0), vec4(1.0));
        ground = mix(ground, colour(view.trail), dot(strengths, past.shares));
    }
    if THEMED && !TRAILS {
        let dead = aged_colour(view.just_dead, view.long_dead, view.dead_pace, pixel);
        ground = mix(ground, dead.rgb, dead.a);
    }
    if FADING {
        // Fading cells are dim and are several pixels wide, so their edges need no smoothing.
        let youth = shade_at(ages, age_placement, in_raster(age_placement, pixel));
        ground = mix(ground, colour(view.fading), view.fading_strength * youth);
    }
    if STATES {
        let marks = tint(pixel - 0.5, false);
        ground = ground * (1.0 - marks.a) + marks.rgb;
    }
    var presence = 0.0;
    var walled = 0.0;
    if WALLS {
        let walls = cover(obstacles, obstacle_placement, pixel - 0.5);
        // Tint the background by the density of obstacles. From afar, this is all that shows of scattered ones.
        walled = dot(max(walls.shades, 0.1 * sign(walls.shades)), walls.shares);
        ground = mix(ground, colour(view.obstacle), walled);
        let are_walls = clamp((walls.shades - view.wall_from) / (view.wall_to - view.wall_from), vec4(0.0), vec4(1.0));
        // A thin wall that straddles two pixels would be drawn at half strength in each, so double its coverage.
        presence = min(2.0 * dot(are_walls, walls.shares), 1.0);
    }
    var cells = with_live(ground, walled, pixel);
    if ICONS {
        cells = with_icon(ground, cells, pixel, exact);
    }
    return mix(cells, colour(view.obstacle), presence);
}

// Adds the grid lines and the edges of the world.
fn with_lines(cells: vec3<f32>, on_screen: vec2<f32>) -> vec3<f32> {
    let pixel = unsheared(on_screen);
    var result = cells;
    if LINES && (HEXAGONS || TRIANGLES) {
        let outline = line(vec2(to_outline(pixel)), view.line_width);
        result = mix(result, colour(view.tenth_line), view.line_strength * outline);
    } else if LINES {
        let from_tenth = pixel - vec2(view.tenth_x, view.tenth_y);
        let cell = vec2(view.cell_pixels);
        let any_line = line(to_nearest_multiple(from_tenth, cell), view.line_width);
        let tenth_line = line(to_nearest_multiple(from_tenth, view.major_spacing * cell), view.line_width);
        result = mix(result, colour(view.line), view.line_strength * any_line);
        result = mix(result, colour(view.tenth_line), view.line_strength * tenth_line);
    }

    let straight = stretched(straightened(pixel));
    let start = stretched(vec2(view.grid_left, view.grid_top));
    let end = stretched(vec2(view.grid_right, view.grid_bottom));
    let beyond = max(start - straight, straight - end);
    let distance = max(beyond.x, beyond.y);
    if EDGES == TORUS {
        // Measure a torus's seams from the nearer edge, because the other may be too far away for a float to place
        // exactly.
        let nearer = select(start, end, abs(end) < abs(start));
        let seam = line(to_nearest_multiple(straight - nearer, end - start), view.line_width);
        let nearness = saturate(1.0 - distance / view.fringe);
        let is_copy = distance > 0.5 * view.line_width + 2.0 * LINE_BIAS;
        let hidden = select(0.0, 1.0 - FRINGE_OPACITY * nearness * nearness, is_copy);
        result = mix(mix(result, colour(view.edge), 0.8 * seam), colour(view.outside), view.copy_hiding * hidden);
    } else if EDGES == BOUNDED {
        result = mix(result, colour(view.outside), clamp(distance + 0.5, 0.0, 1.0));
        result = mix(result, colour(view.edge), line(vec2(distance - view.line_width), 2.0 * view.line_width));
    }
    return result;
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = position.xy - vec2(view.left, view.top);
    return vec4(with_lines(cells_at(pixel), pixel), 1.0);
}
