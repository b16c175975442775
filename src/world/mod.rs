//! A world as plain data: a rule, a topology, a generation and cells. No devices and no I/O.

mod boundary;
mod census;
mod metadata;
mod spec;
mod state;
mod topology;

pub(crate) use self::boundary::Boundary;
pub use self::census::Census;
pub use self::metadata::Metadata;
pub(crate) use self::spec::Spec;
pub use self::state::World;
pub use self::topology::Topology;
