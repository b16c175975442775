//! Storage for bytes that must be kept for as long as the process lives, but are seldom read. The first 2 MiB stay in
//! memory, and the rest go to an unnamed temporary file.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

/// The most bytes that all [`ColdBytes`] together keep in memory. They are not counted against the memory limit.
const MOST_IN_MEMORY: usize = 2 << 20;

/// Stored bytes, either in memory or in a range of the temporary file.
pub(crate) enum ColdBytes {
    InMemory(Vec<u8>),
    InFile { file: Arc<File>, start: u64, length: usize },
}

/// The state that the whole process shares: the total of bytes kept in memory, and the temporary file if there is one.
struct ColdStorage {
    in_memory: usize,
    file: Option<ColdFile>,
}

struct ColdFile {
    file: Arc<File>,
    length: u64,
    /// The id of the process that appends to the file. A forked child inherits the file, so the child reads it but
    /// appends to a new file of its own.
    writer: u32,
}

impl ColdBytes {
    /// Stores `bytes`. If the temporary file cannot be written, they stay in memory even beyond the allowance.
    pub(crate) fn new(mut bytes: Vec<u8>) -> Self {
        static STORAGE: Mutex<ColdStorage> = Mutex::new(ColdStorage { in_memory: 0, file: None });
        let mut storage = STORAGE.lock().unwrap_or_else(PoisonError::into_inner);
        if storage.in_memory + bytes.len() > MOST_IN_MEMORY
            && let Ok(written) = storage.write(&bytes)
        {
            return written;
        }
        storage.in_memory += bytes.len();
        bytes.shrink_to_fit();
        Self::InMemory(bytes)
    }

    pub(crate) fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::InMemory(bytes) => Ok(bytes.into()),
            Self::InFile { file, start, length } => {
                let mut bytes = vec![0; *length];
                read_at(file, &mut bytes, *start).map(|()| bytes.into())
            }
        }
    }
}

impl ColdStorage {
    fn write(&mut self, bytes: &[u8]) -> io::Result<ColdBytes> {
        let writer = std::process::id();
        let current = match self.file.take().filter(|current| current.writer == writer) {
            Some(current) => current,
            None => ColdFile { file: tempfile::tempfile()?.into(), length: 0, writer },
        };
        let ColdFile { file, length, .. } = self.file.insert(current);
        let start = *length;
        write_at(file, bytes, start)?;
        *length += bytes.len() as u64;
        Ok(ColdBytes::InFile { file: file.clone(), start, length: bytes.len() })
    }
}

cfg_select! {
    unix => {
        use std::os::unix::fs::FileExt;

        fn read_at(file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
            file.read_exact_at(bytes, start)
        }

        fn write_at(file: &File, bytes: &[u8], start: u64) -> io::Result<()> {
            file.write_all_at(bytes, start)
        }
    }
    _ => {
        use std::io::{Read, Seek, SeekFrom, Write};

        /// A lock on the file's position, so that no other thread moves it between a seek and the read or write after
        /// it.
        static CURSOR: Mutex<()> = Mutex::new(());

        fn read_at(mut file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
            let _cursor = CURSOR.lock();
            file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(bytes))
        }

        fn write_at(mut file: &File, bytes: &[u8], start: u64) -> io::Result<()> {
            let _cursor = CURSOR.lock();
            file.seek(SeekFrom::Start(start)).and_then(|_| file.write_all(bytes))
        }
    }
}

#[test]
fn bytes_beyond_the_allowance_leave_memory_and_come_back() {
    let contents = [1, 2, 3].map(|byte| vec![byte; MOST_IN_MEMORY + usize::from(byte)]);
    for (stored, bytes) in contents.clone().map(ColdBytes::new).iter().zip(&contents) {
        assert!(matches!(stored, ColdBytes::InFile { .. }) && stored.read().unwrap() == *bytes);
    }
}
