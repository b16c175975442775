//! Generates the source of the general kernel, which makes one generation a dispatch under any rule and on any grid. It
//! steps the rules that have no logic circuit, and the strips along seams.

use std::ops::Range;

use super::sources::{read_source, state_source, store_source};
use crate::circuit::wgsl::{next_cells_body, walked_tree};
use crate::gpu::bands::{BAND_SOURCE, for_each_plane};
use crate::rule::DecisionTree;
use crate::world::{GluedGrid, Gluing, Spec, Topology};

/// Returns `shaders/cells.wgsl` with the constants for a world. Set `looks_far` for a shader that reads more than one
/// cell beyond an edge.
pub(super) fn cells_source(Spec { rule, topology }: Spec, looks_far: bool) -> String {
    const EDGES: [&str; 6] = ["BOUNDED", "TORUS", "SHIFTED_TORUS", "KLEIN_BOTTLE", "CROSS_SURFACE", "SPHERE"];
    let (edges, axis, shift) = match topology {
        Topology::Glued(GluedGrid { grid, gluing }) => match gluing {
            Gluing::ShiftedTorus { axis, shift } => {
                ("SHIFTED_TORUS", axis, shift.rem_euclid([grid.width, grid.height][axis] as i32))
            }
            Gluing::KleinBottle { axis, shift } => ("KLEIN_BOTTLE", axis, shift),
            Gluing::CrossSurface => ("CROSS_SURFACE", 0, 0),
            Gluing::Sphere => ("SPHERE", 0, 0),
        },
        Topology::Torus(_) => ("TORUS", 0, 0),
        _ => ("BOUNDED", 0, 0),
    };
    let names: String =
        (0..).zip(EDGES).map(|(number, name): (u32, _)| format!("const {name} = {number};\n")).collect();
    format!(
        "{names}const EDGES = {edges};\nconst AXIS = {axis};\nconst SHIFT = {shift};\nconst LOOKS_FAR = {looks_far};\n{}",
        for_each_plane(include_str!("../../../shaders/cells.wgsl"), rule.planes())
    )
}

/// Returns the source of the general kernel for a pass over the grid, which writes the state's planes in `written`.
/// `is_odd` selects the odd step of an alternating rule. Under a long-range rule, `answers` is the WGSL of `answer_at`,
/// which reads the results of the neighbour count; otherwise it is empty.
pub(super) fn step_source(
    spec: Spec,
    has_obstacles: bool,
    is_odd: bool,
    answers: &str,
    written: Range<usize>,
) -> String {
    let pass = include_str!("../../../shaders/states_pass.wgsl");
    let storage = [&read_source(spec.rule.planes()), &store_source(written), pass, answers].join("\n");
    generation_source(spec, has_obstacles, is_odd, &storage)
}

/// Returns `shaders/states.wgsl` with a world's rule and edges. `storage` is WGSL that says where the cells are, by
/// declaring `main`, `read_all` and `store_planes`.
pub(super) fn generation_source(spec: Spec, has_obstacles: bool, is_odd: bool, storage: &str) -> String {
    let rule = match walked_tree(spec.rule) {
        Some(tree) => tree_source(&tree, spec),
        None => format!(
            "fn next_cells(around: array<Cells, 9>, place: vec3<u32>) -> Cells {{\n{}}}\n",
            next_cells_body(spec.rule, is_odd, spec.corner_parity())
        ),
    };
    [
        BAND_SOURCE.as_str(),
        &format!("const OBSTACLES = {has_obstacles};"),
        &state_source(spec.rule.planes()),
        storage,
        &cells_source(spec, false),
        &rule,
        &for_each_plane(include_str!("../../../shaders/states.wgsl"), spec.rule.planes()),
    ]
    .join("\n")
}

fn tree_source(tree: &DecisionTree, Spec { rule, .. }: Spec) -> String {
    let (mut steps, mut start) = (String::new(), 0);
    for level in &tree.levels {
        steps += &format!("    nodes = look_up(nodes + {start}u, around[{}], first);\n", level.place);
        start += level.entries.len();
    }
    format!(
        "const FILLS_EMPTY_SPACE = {};\n\
         fn descend(around: array<Cells, 9>, first: u32) -> vec4<u32> {{\n    var nodes = vec4(0u);\n{steps}    return nodes;\n}}\n{}",
        rule.fills_empty_space(),
        for_each_plane(include_str!("../../../shaders/tree.wgsl"), rule.planes())
    )
}

/// Flattens a decision tree's levels into the buffer that `shaders/tree.wgsl` reads.
pub(super) fn tree_entries(tree: &DecisionTree) -> Vec<u32> {
    tree.levels.iter().flat_map(|level| level.entries.iter().copied()).collect()
}

/// Returns the shader that writes which cells differ between two generations.
pub(super) fn difference_source(planes: usize) -> String {
    [BAND_SOURCE.as_str(), &for_each_plane(include_str!("../../../shaders/difference.wgsl"), planes)].join("\n")
}
