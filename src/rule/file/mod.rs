//! Golly's rule files: a table or a tree, with colours and names for the states.

mod compile;
mod sections;
mod symmetry;
mod table;
mod transitions;
mod tree;

pub(crate) use self::sections::name_of_rule_file;
