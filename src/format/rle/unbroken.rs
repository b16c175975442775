//! RLE whose comments and header have run together on one line, as they do when a page's text is copied.

use super::header::find_header;

/// Splits a line back into its comments and the pattern. Absent unless it holds a header.
pub(in crate::format) fn broken_into_lines(line: &str) -> Option<Vec<String>> {
    /// More than the start of any header.
    const HEADER_START: usize = 60;
    let starts_header = |&at: &usize| find_header(&line[at..line.floor_char_boundary(at + HEADER_START)]) == Some(0);
    let (comments, pattern) = line.split_at(line.match_indices(['x', 'X']).map(|(at, _)| at).rfind(starts_header)?);
    let is_mark = |rest: &str| {
        ["#N ", "#O ", "#C ", "#c ", "#D ", "#r ", "#R ", "#CXRLE "].iter().any(|mark| rest.starts_with(mark))
    };
    let starts = comments.match_indices('#').map(|(at, _)| at).filter(|&at| at == 0 || is_mark(&comments[at..]));
    let starts: Vec<usize> = starts.chain([comments.len()]).collect();
    Some(
        starts
            .windows(2)
            .map(|ends| comments[ends[0]..ends[1]].trim_end())
            .chain([pattern])
            .map(String::from)
            .collect(),
    )
}
