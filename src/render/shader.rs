//! The source of the shader that colours a view.

use std::sync::LazyLock;

use super::request::{BOUNDED, Placement, TORUS, ViewParams};
use super::software;

pub(super) static WORLD_SOURCE: LazyLock<String> = LazyLock::new(|| {
    let constants = format!("const TORUS = {TORUS}u;\nconst BOUNDED = {BOUNDED}u;");
    [
        ViewParams::WGSL,
        Placement::WGSL,
        &constants,
        &software::shared_constants(),
        include_str!("../../shaders/world.wgsl"),
    ]
    .join("\n")
});
