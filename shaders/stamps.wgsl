// Records where cells have changed, so that settled tiles can be skipped, as `engine/sleep.rs` explains. A tile is one
// texel wide and `tile_rows` tall. Its stamp is the number of the last pass or edit that changed a cell near it.
// `SleepParams` and `SleepControl` are generated.

@group(0) @binding(8) var<uniform> sleep: SleepParams;
@group(0) @binding(9) var<storage, read_write> stamps: array<atomic<u32>>;
@group(0) @binding(10) var<storage, read_write> control: SleepControl;

fn has_any(cells: vec4<u32>) -> bool {
    return any(cells != vec4(0u));
}

fn tile_at(column: u32, row: u32) -> u32 {
    return row / sleep.tile_rows * plane.columns + column;
}

// Stamps the tiles of one column that hold any of the rows from `first` to `last`. Those rows may wrap round the grid.
fn stamp_rows(column: u32, first: i32, last: i32) {
    for (var place = first; place <= last;) {
        let row = wrapped(place, plane.height);
        if atomicExchange(&stamps[tile_at(column, row)], control.stamp) != control.stamp {
            atomicAdd(&control.disturbed, 1u);
        }
        place += i32(min(sleep.tile_rows - row % sleep.tile_rows, plane.height - row));
    }
}

// Stamps every tile that some changed cells could affect in the next pass. The cells lie in one column of texels, from
// `first_row` to `last_row`, and `changes` is the OR of those rows' changes. Every grid is treated as a torus here,
// which at worst makes a tile be stepped needlessly.
fn disturb(column: u32, first_row: u32, last_row: u32, changes: vec4<u32>) {
    let first = i32(first_row) - sleep.reach;
    let last = i32(last_row) + sleep.reach;
    stamp_rows(column, first, last);
    // Spread to the columns on each side in a loop, because the last column may be so narrow that a change reaches
    // right across it.
    var other = column;
    for (var reach = sleep.reach; reach > 0 && has_any(changes & first_cells(reach)); reach -= cells_in(other)) {
        other = column_before(other);
        stamp_rows(other, first, last);
    }
    other = column;
    let width = cells_in(column);
    for (var reach = sleep.reach; reach > 0 && has_any(changes & ~first_cells(width - reach)); reach -= cells_in(other)) {
        other = column_after(other);
        stamp_rows(other, first, last);
    }
}
