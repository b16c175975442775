//! An object that the user has pointed at or chosen in the Census panel, and that can be selected or copied.

use num_bigint::BigUint;

use crate::analysis::{ObjectCount, ObjectShape};
use crate::cells::Rect;
use crate::edit::Selection;
use crate::error::Result;
use crate::memory::Budget;

/// One still life, oscillator or ship, as it was when it was found.
#[derive(Clone)]
pub(crate) struct FoundObject {
    pub(crate) title: String,
    pub(crate) apgcode: String,
    pub(crate) place: Rect,
    /// The object's cells, or `None` for a vast object that has `place` to itself.
    pub(crate) shape: Option<ObjectShape>,
    /// The generation in which the object has that place and shape.
    pub(super) generation: BigUint,
    /// The number that identified the world's edits when the object was found.
    pub(super) edition: u64,
}

impl FoundObject {
    /// The `nth` object of a kind, or `None` if its place is not known.
    pub(crate) fn new(kind: &ObjectCount, nth: usize, generation: &BigUint, edition: u64) -> Option<Self> {
        Some(Self {
            title: kind.title(),
            apgcode: kind.apgcode.clone(),
            place: kind.places.get(nth)?.clone(),
            shape: kind.shapes.get(nth).cloned(),
            generation: generation.clone(),
            edition,
        })
    }

    /// The selection of only this object's cells.
    pub(super) fn selection(&self, budget: Budget) -> Result<Selection> {
        let mask = self.shape.as_ref().map(|shape| shape.to_tree(0, budget)).transpose()?;
        Ok(Selection { area: self.place.clone(), mask })
    }
}

/// What the editor knows of a selection that was made from an object.
pub(super) struct SelectedObject {
    pub(super) apgcode: String,
    /// The object's cells, which follow it as it is moved, turned or stepped.
    pub(super) selection: Selection,
    /// The value of `Playback::changes_sent` at which `selection` is right. After any later change, the object may have
    /// other cells, so its whole rectangle is selected.
    pub(super) changes_sent: u64,
}
