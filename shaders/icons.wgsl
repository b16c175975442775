// Draws the icons of a rule file on its cells, as `render/icons.rs` does on the processor. This is appended to
// `world.wgsl`. ICONS_ACROSS is generated.

// A raster whose last component is each cell's state.
@group(0) @binding(11) var states: texture_2d<f32>;
@group(0) @binding(12) var<uniform> state_placement: Placement;
// The icons, in rows by the state's number. Their colours are already multiplied by their opacity.
@group(0) @binding(13) var icon_sheet: texture_2d<f32>;

fn icon_pixel(state: u32, place: vec2<f32>) -> vec4<f32> {
    let corner = vec2<f32>(vec2(state % ICONS_ACROSS, state / ICONS_ACROSS)) * view.icon_side;
    return textureLoad(icon_sheet, vec2<i32>(corner + clamp(place, vec2(0.0), vec2(view.icon_side - 1.0))), 0);
}

// Returns the colour of a pixel with its cell drawn as an icon. `plain` is its colour without icons, and `ground` is
// its colour without the cell. The cell is the one at `sampled`, which for a hexagon is its middle, and not `pixel`.
fn with_icon(ground: vec3<f32>, plain: vec3<f32>, sampled: vec2<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let cell = in_raster(state_placement, sampled);
    let is_inside = all(cell >= vec2(0.0)) && all(cell < vec2(state_placement.width, state_placement.height));
    let state = u32(select(0.0, textureLoad(states, vec2<i32>(max(cell, vec2(0.0))), 0).w, is_inside) * 255.0 + 0.5);
    // The 2 by 2 pixels of the icon that the picture's pixel lies over are weighted by area.
    let span = view.icon_side / view.cell_pixels;
    let start = fract(cell) * view.icon_side + (pixel - sampled - 0.5) * span;
    let first = floor(start);
    let far = 1.0 - min((first + 1.0 - start) / span, vec2(1.0));
    let upper = mix(icon_pixel(state, first), icon_pixel(state, first + vec2(1.0, 0.0)), far.x);
    let lower = mix(icon_pixel(state, first + vec2(0.0, 1.0)), icon_pixel(state, first + 1.0), far.x);
    let icon = mix(upper, lower, far.y);
    let ink = select(icon.rgb, plain * icon.a, view.icons_are_tinted != 0u);
    return mix(plain, ground * (1.0 - icon.a) + ink, view.icon_strength);
}
