//! Rows of cells with a byte each, to and from the bits of a plane, eight cells at a time.

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Adds `weight` to the byte of each cell that is set in `words`. No sum may pass 255.
pub(crate) fn add_weights(bytes: &mut [u8], words: &[u64], weight: u8) {
    let weights = |cells: u8| {
        let own_bits = u64::from(cells).wrapping_mul(LOW_BITS) & 0x8040_2010_0804_0201;
        ((own_bits + 0x7f * LOW_BITS) >> 7 & LOW_BITS) * u64::from(weight)
    };
    for (bytes, word) in bytes.chunks_mut(64).zip(words).filter(|(_, word)| **word != 0) {
        let added = word.to_le_bytes().map(weights);
        bytes.iter_mut().zip(bytemuck::bytes_of(&added)).for_each(|(byte, added)| *byte += added);
    }
}

/// Fills `words` with bytes that are each 0 or 1.
pub(crate) fn pack(words: &mut [u64], bytes: &[u8]) {
    // The product gathers the lowest bit of each byte in its top byte.
    let gathered = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let (target, (eights, rest)) = (bytemuck::cast_slice_mut::<_, u8>(words), bytes.as_chunks());
    target.iter_mut().zip(eights).for_each(|(cells, eight)| *cells = gathered(eight));
    if !rest.is_empty() {
        target[eights.len()] = rest.iter().rev().fold(0, |cells, cell| cells << 1 | cell);
    }
}
