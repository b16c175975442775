//! Everything that a key, a menu entry or a button can do: the table of actions, their keys, when each is enabled, and
//! the dialogs of the Help menu, which list them. `explorer/perform.rs` carries them out.

pub(crate) mod abilities;
pub(crate) mod about;
pub(crate) mod command_palette;
pub(crate) mod help;
pub(crate) mod input;
pub(crate) mod keymap;
pub(crate) mod keys;
mod lookup;
pub(crate) mod state;
pub(crate) mod table;
