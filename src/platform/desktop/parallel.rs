//! Work that is shared among the cores.

pub(crate) use rayon::join;
pub(crate) use rayon::prelude::*;
