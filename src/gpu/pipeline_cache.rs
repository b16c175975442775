//! Compiled pipelines that are kept from one launch to the next. wgpu offers that only for Vulkan; the other
//! systems keep caches of their own. It is only a cache, so a failure to read or write it is ignored.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

/// The size at which the saved cache is discarded and started afresh, because a driver only ever adds to it.
const MOST_BYTES: u64 = 16 << 20;

pub(super) struct PipelineFile {
    pub(super) cache: wgpu::PipelineCache,
    path: PathBuf,
}

impl PipelineFile {
    #[expect(unsafe_code)]
    pub(super) fn open(device: &wgpu::Device, adapter: &wgpu::AdapterInfo, folder: &Path) -> Option<Self> {
        let name = wgpu::util::pipeline_cache_key(adapter);
        let path = folder.join("pipelines").join(name.filter(|_| device.features().contains(Self::FEATURE))?);
        let data = read(&path).ok();
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: data.as_deref(), fallback: true };
        // SAFETY: the data must be what `get_data` gave. Only `save` writes the file, gzip's checksum has shown that it
        // is undamaged, and wgpu itself passes over the data of another driver or version.
        Some(Self { cache: unsafe { device.create_pipeline_cache(&descriptor) }, path })
    }

    pub(super) const FEATURE: wgpu::Features = wgpu::Features::PIPELINE_CACHE;

    pub(super) fn save(&self) {
        self.cache.get_data().into_iter().for_each(|data| drop(write(&self.path, &data)));
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut data = Vec::new();
    let length = GzDecoder::new(std::fs::File::open(path)?).take(MOST_BYTES).read_to_end(&mut data)?;
    if length as u64 == MOST_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(data) }
}

/// Writes the cache, compressed. The file is replaced in one step, because another process may be reading it.
fn write(path: &Path, data: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut encoder = GzEncoder::new(tempfile::NamedTempFile::new_in(folder)?, Compression::fast());
    encoder.write_all(data)?;
    encoder.finish()?.persist(path)?;
    Ok(())
}

#[test]
fn a_damaged_or_overgrown_file_is_not_given_to_the_driver() {
    let folder = tempfile::tempdir().unwrap();
    let (path, data) = (folder.path().join("pipelines").join("adapter"), (0..=255).collect::<Vec<u8>>());
    write(&path, &data).unwrap();
    assert_eq!(read(&path).unwrap(), data);
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[100] ^= 1;
    std::fs::write(&path, &bytes).unwrap();
    assert!(read(&path).is_err());
    write(&path, &vec![0; MOST_BYTES as usize + 1]).unwrap();
    assert!(read(&path).is_err());
}
