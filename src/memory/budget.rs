//! The memory limit, and the account of what is held against it.
//!
//! No one structure may pass the limit. That alone would let an engine, the file that it came from, an edit and its
//! undo history each take that much. So the program also keeps a [`Ledger`]: every tree, bitmap and table holds a
//! [`Lease`] on its bytes for as long as it lives, and together they may take one and a half times the limit.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Remedy, Result};
use crate::platform::system;

/// What all the leases under one limit hold.
#[derive(Debug)]
struct Ledger {
    limit: AtomicU64,
    held: AtomicU64,
}

impl Ledger {
    /// Part of the fixed overhead. It lets small structures round their leases up under any limit.
    const SLACK: u64 = 8 << 20;

    fn ceiling(&self) -> u64 {
        self.limit().saturating_add(self.limit() / 2 + Self::SLACK)
    }

    fn limit(&self) -> u64 {
        self.limit.load(Ordering::Relaxed)
    }

    /// A budget is `Copy`, so nothing tells when the last one has gone, and its ledger is never freed.
    fn new(limit: u64) -> &'static Self {
        Box::leak(Box::new(Self { limit: limit.into(), held: AtomicU64::new(0) }))
    }
}

/// The bytes that one structure may take, and the ledger, if there is one, in which it is counted with the others.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    limit: u64,
    ledger: Option<&'static Ledger>,
}

impl Default for Budget {
    /// Half of what the machine or container has.
    fn default() -> Self {
        Self::new(system::total_memory() / 2)
    }
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self::new(u64::MAX);

    pub(crate) const fn new(limit: u64) -> Self {
        Self { limit, ledger: None }
    }

    /// The same limit with a new ledger. That is never freed, so this is for a program's start.
    pub(crate) fn with_ledger(self) -> Self {
        Self { ledger: Some(Ledger::new(self.limit)), ..self }
    }

    /// For an engine whose owner holds one lease on all that it may take.
    pub(crate) fn without_ledger(self) -> Self {
        Self::new(self.limit)
    }

    /// For one call of a library's user that runs several engines. A budget that has a ledger keeps it.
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

    /// For what is counted but never refused, because refusing it would lose the world.
    pub(crate) fn unlimited(self) -> Self {
        self.with_limit(u64::MAX)
    }

    pub(crate) fn limit(self) -> u64 {
        self.limit
    }

    /// What a new structure may take now.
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

    /// Refuses a known need that is over the limit.
    pub(crate) fn require(self, bytes: u64, what: impl fmt::Display) -> Result<()> {
        if bytes <= self.limit {
            return Ok(());
        }
        let (need, limit) = (ByteSize(bytes), ByteSize(self.limit));
        let error = Error::out_of_memory(format!("{what} needs {need} of memory and the limit is {limit}"));
        Err(error.with_remedy(Remedy::ShrinkWorld).with_remedy(Remedy::RaiseMemoryLimit))
    }

    pub(crate) fn exhausted(self) -> Error {
        let limit = ByteSize(self.ledger.map_or(self.limit, Ledger::limit));
        Error::out_of_memory(format!("the world does not fit in {limit} of memory"))
            .with_remedy(Remedy::RaiseMemoryLimit)
    }

    /// A lease on nothing yet.
    pub(crate) fn lease(self) -> Lease {
        Lease { budget: self, bytes: 0 }
    }
}

/// A budget whose ledger is lent to later work once this is dropped, so that many calls make only a few ledgers.
pub(crate) struct LedgerLoan {
    pub(crate) budget: Budget,
    borrowed: Option<&'static Ledger>,
}

impl Drop for LedgerLoan {
    fn drop(&mut self) {
        spare_ledgers().extend(self.borrowed);
    }
}

fn spare_ledgers() -> MutexGuard<'static, Vec<&'static Ledger>> {
    static SPARE: Mutex<Vec<&Ledger>> = Mutex::new(Vec::new());
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Bytes that count as held until this is dropped. A clone holds as many again.
#[derive(Debug)]
pub(crate) struct Lease {
    budget: Budget,
    bytes: u64,
}

impl Lease {
    pub(crate) fn budget(&self) -> Budget {
        self.budget
    }

    /// Holds at least this much, unless there is no room for it.
    #[inline]
    pub(crate) fn grow_to(&mut self, bytes: u64) -> Result<()> {
        if bytes <= self.bytes { Ok(()) } else { self.grow(bytes) }
    }

    #[cold]
    fn grow(&mut self, bytes: u64) -> Result<()> {
        /// Growing by this much more than was asked keeps the ledger out of the builders' inner loops.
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

    /// Holds exactly this much, whether or not there is room.
    pub(crate) fn set(&mut self, bytes: u64) {
        if let Some(ledger) = self.budget.ledger {
            // The addition wraps, so a smaller lease subtracts.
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

/// Bytes, shown in binary units.
pub(crate) struct ByteSize(pub(crate) u64);

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.max(1).ilog2() / 10;
        let value = format!("{:.1}", self.0 as f64 / (1u64 << (10 * power)) as f64);
        write!(f, "{} {}", value.trim_end_matches(".0"), UNITS[power as usize])
    }
}

/// The most that a hash table of this capacity takes: an entry and a control byte for each slot, an eighth of the
/// slots free, and the table of half the size from which it grew, which is held until the entries have moved.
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
