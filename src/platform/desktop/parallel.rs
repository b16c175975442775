//! Rayon's parallel loops. Other modules import them from here, so that a browser can substitute sequential ones.

pub(crate) use rayon::join;
pub(crate) use rayon::prelude::*;
