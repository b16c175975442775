//! Golly's rule files: a table or a tree, with colours, names and icons for the states.

mod compile;
mod icon_section;
mod sections;
mod table_section;
mod table_symmetry;
mod transitions;
mod tree_section;

pub(crate) use self::sections::name_of_rule_file;
