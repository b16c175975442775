//! A pattern's name, author and comments.

/// What a file says about its pattern.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Lines of comment.
    pub comments: Vec<String>,
}
