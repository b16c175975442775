//! The forms that ask for something.

mod common;
mod count;
mod new;
mod path;

pub(super) use self::common::{Reply, replies, show_modal};
pub(super) use self::count::{CountDialog, CountKind};
pub(super) use self::new::{NewWorld, fresh_seed};
pub(super) use self::path::{PathDialog, PathPurpose, PathRequest};
