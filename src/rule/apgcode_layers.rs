//! How Catagolue spreads a rule's states over the *layers* of an apgcode, each of which has one bit for every cell.
//!
//! Under Generations the first layer has the live cells and the second the dying ones. The others hold, in binary, the
//! number of further generations for which a cell will be dying. Under a rule file the layers are the state's bits.

use super::interned::Rule;

const DYING: u16 = 0b10;

impl Rule {
    /// The layers in which a cell of this state is set, with the first as the lowest bit.
    pub(crate) fn apgcode_layers(&self, state: u8) -> u16 {
        match u16::from(state) {
            state @ 2.. if self.has_dying_states() => (self.states() as u16 - 1 - state) << 2 | DYING,
            state => state,
        }
    }

    /// Whether Catagolue's codes can have several layers under this rule.
    pub(crate) fn has_apgcode_layers(&self) -> bool {
        self.states() > 2 && self.suffix().is_none()
    }
}
