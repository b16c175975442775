//! Standard output and standard error, and the rescue of a result that cannot be written where the user asked.

mod messages;
mod rescue;
mod rescuing_writer;
mod stdout;

pub(super) use self::messages::{tell, warn};
pub(super) use self::rescue::{SpareName, has_moved_a_result, rescue_result, start_clock};
pub(super) use self::rescuing_writer::RescuingWriter;
pub(super) use self::stdout::{PlainStdout, Stdout};
