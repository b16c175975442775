//! Large allocations that fail with an error instead of aborting, and hints to the allocator and the processor's cache.

use bytemuck::{Pod, Zeroable};

use super::budget::ByteSize;
use crate::error::{Error, Remedy, Result};
use crate::platform::threads;

/// A block of 64 bytes that is aligned to a cache line, for allocating aligned storage.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine([u64; 8]);

/// Allocates `length` zeroed items. On a desktop, pages are not touched until they are used. Returns an error, instead
/// of aborting, if the system refuses.
pub(crate) fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    if cfg!(browser) {
        let mut items = Vec::new();
        reserve(&mut items, length)?;
        extend_with_zeros(&mut items, length);
        return Ok(items);
    }
    let mut items = bytemuck::try_zeroed_vec(length).map_err(|()| refused::<T>(length))?;
    prefer_huge_pages(&mut items);
    Ok(items)
}

/// Extends `items` with zeros up to `length`, for which the capacity must already be reserved. Writing every page takes
/// time, so other threads in a browser get a turn after each mebibyte.
pub(crate) fn extend_with_zeros<T: Zeroable>(items: &mut Vec<T>, length: usize) {
    const PART_BYTES: usize = 1 << 20;
    while items.len() < length {
        items.resize_with(length.min(items.len() + PART_BYTES / size_of::<T>()), T::zeroed);
        if items.len() < length {
            threads::give_way();
        }
    }
}

/// Reserves room for `capacity` items in total. Returns an error, instead of aborting, if the system refuses.
pub(crate) fn reserve<T>(items: &mut Vec<T>, capacity: usize) -> Result<()> {
    let before = items.capacity();
    items.try_reserve_exact(capacity.saturating_sub(items.len())).map_err(|_| refused::<T>(capacity))?;
    require_headroom(items, capacity).inspect_err(|_| items.shrink_to(before))?;
    prefer_huge_pages(items);
    Ok(())
}

/// In a browser, refuses a large allocation that reaches into the last half gibibyte of addresses. That space is kept
/// for small allocations, whose failure would end the program.
fn require_headroom<T>(items: &[T], capacity: usize) -> Result<()> {
    const LAST_FOR_LARGE: u64 = 7 << 29;
    const LARGE: u64 = 1 << 20;
    let bytes = (capacity * size_of::<T>()) as u64;
    match cfg!(browser) && bytes >= LARGE && items.as_ptr().addr() as u64 + bytes > LAST_FOR_LARGE {
        true => Err(refused::<T>(capacity)),
        false => Ok(()),
    }
}

fn refused<T>(length: usize) -> Error {
    let size = ByteSize((length as u64).saturating_mul(size_of::<T>() as u64));
    Error::out_of_memory(format!("the system refused {size} of memory"))
        .with_remedy(Remedy::ShrinkWorld)
        .with_remedy(Remedy::LowerMemoryLimit)
}

/// Asks Linux to back a large vector with huge pages. With small pages, random access to a large table is limited by
/// TLB misses, and its first use by page faults.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages<T>(items: &mut Vec<T>) {
    const PAGE: usize = 4 << 10;
    const WORTHWHILE: usize = 4 << 20;
    let bytes = items.capacity() * size_of::<T>();
    if bytes >= WORTHWHILE {
        let start = items.as_mut_ptr().cast::<libc::c_void>();
        let lead = start.addr() % PAGE;
        // SAFETY: the range is the mapped pages that hold the vector, and this advice changes neither
        // their contents nor their access rights. If it fails, the pages simply stay small.
        unsafe { libc::madvise(start.wrapping_byte_sub(lead), bytes + lead, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut Vec<T>) {}

/// Tells glibc's allocator to give each large block back to the system when it is freed. By default it ends up keeping
/// tens of megabytes of freed blocks for each thread, which the memory limit does not account for.
#[allow(unsafe_code)]
pub(crate) fn return_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets a threshold of the allocator, which takes its own lock to do so.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 512 << 10);
    }
}

/// Starts to load an address into the second-level cache. That cache can have more loads outstanding than the
/// first-level one, and the data in use is not evicted from the first. An invalid address is harmless.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault at any address, and every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Stands in for [`prefetch`] in a browser, which has no such instruction. It warms the cache by calling `load`, which
/// should read some memory, on each of `places`. The processor must wait for these loads, but the loop is so short that
/// dozens of them overlap. On other platforms it does nothing.
#[inline(always)]
pub(crate) fn touch<T>(places: impl IntoIterator<Item = T>, load: impl Fn(T) -> u64) {
    if cfg!(browser) {
        let mut sum = 0;
        for place in places {
            sum ^= load(place);
        }
        std::hint::black_box(sum);
    }
}
