//! The memory limit, and the account of what is held against it.
//!
//! No single structure may exceed the limit. That alone would let an engine, the file that it came from, an edit and
//! its undo history each take that much. So the program also keeps a [`Ledger`]: every tree, bitmap and table holds a
//! [`Lease`] on its bytes for as long as it lives, and together they may take one and a half times the limit.
//!
//! A library user has no ledger, so the limit bounds each structure alone. The exception is an analysis, which borrows
//! a ledger for its several engines.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Remedy, Result};
use crate::platform::system;

/// The running total of the bytes held by all the leases that share one memory limit.
#[derive(Debug)]
struct Ledger {
    limit: AtomicU64,
    held: AtomicU64,
}

impl Ledger {
    /// Bytes that are allowed on top of the limit. A lease grows by a little more than was asked, so many small
    /// structures could otherwise use up a very low limit.
    const SLACK: u64 = 8 << 20;

    /// The most bytes that all the leases may hold together.
    fn ceiling(&self) -> u64 {
        self.limit().saturating_add(self.limit() / 2 + Self::SLACK)
    }

    fn limit(&self) -> u64 {
        self.limit.load(Ordering::Relaxed)
    }

    /// Creates a ledger that is never freed. A [`Budget`] is `Copy`, so nothing can tell when the last one has gone.
    fn new(limit: u64) -> &'static Self {
        Box::leak(Box::new(Self { limit: limit.into(), held: AtomicU64::new(0) }))
    }
}

/// A memory allowance. It has the most bytes that one structure may take. It may also have a [`Ledger`], a shared
/// running total that limits all the structures together.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    limit: u64,
    ledger: Option<&'static Ledger>,
}

impl Default for Budget {
    /// Allows half of the memory that the machine or container has, with no ledger.
    fn default() -> Self {
        Self::new(system::total_memory() / 2)
    }
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self::new(u64::MAX);

    pub(crate) const fn new(limit: u64) -> Self {
        Self { limit, ledger: None }
    }

    /// Returns a budget with the same limit and a new [`Ledger`], so that the structures that use it are also limited
    /// in total. A ledger is never freed, so call this only when a program starts.
    pub(crate) fn with_ledger(self) -> Self {
        Self { ledger: Some(Ledger::new(self.limit)), ..self }
    }

    /// Returns a budget with the same limit whose memory is left out of the shared total. It is for an engine whose
    /// owner has already counted all the memory that the engine may take, which would otherwise be counted twice.
    pub(crate) fn without_ledger(self) -> Self {
        Self::new(self.limit)
    }

    /// Gives the budget a [`Ledger`] from a shared pool, so that the several engines of one library call are limited in
    /// total. The ledger goes back when the result is dropped. A budget that already has a ledger keeps it.
    pub(crate) fn with_borrowed_ledger(self) -> LedgerLoan {
        let borrowed = self.ledger.is_none().then(|| {
            let spare = spare_ledgers().pop();
            spare
                .inspect(|ledger| ledger.limit.store(self.limit, Ordering::Relaxed))
                .unwrap_or_else(|| Ledger::new(self.limit))
        });
        LedgerLoan { budget: Self { ledger: self.ledger.or(borrowed), ..self }, borrowed }
    }

    pub(crate) fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Returns a budget that still adds its memory to the shared total, but never refuses any. It is for cases where a
    /// refusal would lose the user's world.
    pub(crate) fn unlimited(self) -> Self {
        self.with_limit(u64::MAX)
    }

    pub(crate) fn limit(self) -> u64 {
        self.limit
    }

    /// The bytes that a new structure may take at this moment: the limit, or the room left in the ledger if that is
    /// less.
    pub(crate) fn available(self) -> u64 {
        match self.ledger {
            Some(ledger) if self.limit < u64::MAX => {
                self.limit.min(ledger.ceiling().saturating_sub(ledger.held.load(Ordering::Relaxed)))
            }
            _ => self.limit,
        }
    }

    #[cfg(test)]
    pub(crate) fn held(self) -> u64 {
        self.ledger.unwrap().held.load(Ordering::Relaxed)
    }

    /// Returns an out-of-memory error that names `what` if `bytes` is over the limit. Nothing is reserved.
    pub(crate) fn require(self, bytes: u64, what: impl fmt::Display) -> Result<()> {
        if bytes <= self.limit {
            return Ok(());
        }
        let (need, limit) = (ByteSize(bytes), ByteSize(self.limit));
        let error = Error::out_of_memory(format!("{what} needs {need} of memory and the limit is {limit}"));
        Err(error.with_remedy(Remedy::ShrinkWorld).with_remedy(Remedy::RaiseMemoryLimit))
    }

    /// The error to return when a world outgrows the limit.
    pub(crate) fn exhausted(self) -> Error {
        let limit = ByteSize(self.ledger.map_or(self.limit, Ledger::limit));
        Error::out_of_memory(format!("the world does not fit in {limit} of memory"))
            .with_remedy(Remedy::RaiseMemoryLimit)
    }

    /// Starts a [`Lease`] of zero bytes, which a structure grows to count its memory against this budget.
    pub(crate) fn lease(self) -> Lease {
        Lease { budget: self, bytes: 0 }
    }
}

/// A budget with a borrowed ledger. Dropping the loan returns the ledger to a pool. Ledgers are never freed, so reuse
/// keeps many calls from leaking one each.
pub(crate) struct LedgerLoan {
    pub(crate) budget: Budget,
    borrowed: Option<&'static Ledger>,
}

impl Drop for LedgerLoan {
    fn drop(&mut self) {
        spare_ledgers().extend(self.borrowed);
    }
}

/// Locks the pool of ledgers that no [`LedgerLoan`] is using.
fn spare_ledgers() -> MutexGuard<'static, Vec<&'static Ledger>> {
    static SPARE: Mutex<Vec<&Ledger>> = Mutex::new(Vec::new());
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A number of bytes that count against a budget until the lease is dropped. A clone counts the same number again.
#[derive(Debug)]
pub(crate) struct Lease {
    budget: Budget,
    bytes: u64,
}

impl Lease {
    pub(crate) fn budget(&self) -> Budget {
        self.budget
    }

    /// Grows the lease to at least `bytes`. Returns an out-of-memory error if the budget has no room for that.
    #[inline]
    pub(crate) fn grow_to(&mut self, bytes: u64) -> Result<()> {
        if bytes <= self.bytes { Ok(()) } else { self.grow(bytes) }
    }

    #[cold]
    fn grow(&mut self, bytes: u64) -> Result<()> {
        /// A lease grows by this many bytes more than was asked, so that loops that build trees seldom touch the shared
        /// ledger.
        const STEP: u64 = 16 << 10;
        if bytes > self.budget.limit {
            return Err(self.budget.exhausted());
        }
        if bytes - self.bytes > self.budget.available() {
            let limit = ByteSize(self.budget.ledger.map_or(self.budget.limit, Ledger::limit));
            let message = format!("there is no room for that beside what is already held, with {limit} of memory");
            return Err(Error::out_of_memory(message).with_remedy(Remedy::RaiseMemoryLimit));
        }
        self.set(bytes.saturating_add(STEP).min(self.budget.limit));
        Ok(())
    }

    /// Sets the lease to exactly `bytes`, whether or not the budget has room.
    pub(crate) fn set(&mut self, bytes: u64) {
        if let Some(ledger) = self.budget.ledger {
            // The difference wraps round when the lease shrinks, so adding it then lowers the ledger's total.
            ledger.held.fetch_add(bytes.wrapping_sub(self.bytes), Ordering::Relaxed);
        }
        self.bytes = bytes;
    }
}

impl Clone for Lease {
    fn clone(&self) -> Self {
        let mut lease = self.budget.lease();
        lease.set(self.bytes);
        lease
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// A number of bytes that is displayed in binary units, such as `1.5 GiB`.
pub(crate) struct ByteSize(pub(crate) u64);

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.max(1).ilog2() / 10;
        let value = format!("{:.1}", self.0 as f64 / (1u64 << (10 * power)) as f64);
        write!(f, "{} {}", value.trim_end_matches(".0"), UNITS[power as usize])
    }
}

/// The most bytes that a hash table of this capacity takes at any moment. Each slot has an entry and a control byte,
/// and an eighth of the slots stay free. While the table grows, the old one of half the size is held too. Together
/// those give the factor 8/7 × 3/2 = 12/7.
pub(crate) fn table_bytes<Entry>(capacity: usize) -> usize {
    usize::try_from(capacity as u64 * (size_of::<Entry>() as u64 + 1) * 12 / 7).unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lease_is_within_the_limit_and_all_within_half_as_much_again() {
        let budget = Budget::new(100 << 20).with_ledger();
        let (mut first, mut second) = (budget.lease(), budget.lease());
        assert!(first.grow_to(101 << 20).is_err());
        first.grow_to(100 << 20).unwrap();
        assert_eq!(second.grow_to(59 << 20).unwrap_err().remedies(), [Remedy::RaiseMemoryLimit]);
        second.grow_to(57 << 20).unwrap();
        budget.unlimited().lease().grow_to(1 << 40).unwrap();
        drop(first);
        assert_eq!(budget.available(), 100 << 20);
    }
}
