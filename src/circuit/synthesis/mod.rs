//! Searches for a short circuit for any two-state rule.
//!
//! A draft is built from signals that rules are stated in: the digits of the neighbour count and, for an isotropic
//! rule, features that tell Hensel's letters apart. Annealing then removes gates. Several drafts compete, and the
//! worse half is dropped after each round. The search is seeded, so a rule always gets the same circuit.
//!
//! A B/S rule comes to about 20 gates, an isotropic one to between 20 and 80, and a random table to 200. A decision
//! diagram of the nine cells takes up to 400.

mod anneal;
mod features;
mod greedy;
mod network;
mod search;
mod truth;

pub(crate) use self::network::Network;
pub(crate) use self::search::{SearchEffort, search};
