//! The parts that bars, panels and dialogs are built from: buttons, icons, text fields, forms, progress bars, the
//! legend and the theme.

pub(crate) mod controls;
pub(crate) mod icons;
pub(crate) mod legend;
pub(crate) mod modal;
pub(crate) mod progress;
pub(crate) mod prompt;
mod rule_field;
pub(crate) mod text;
pub(crate) mod theme;
pub(crate) mod world_form;
