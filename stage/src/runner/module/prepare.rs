//! Changes the bytes of a module, where xmrs would read them otherwise than the trackers do.

use std::collections::BTreeSet;

use super::ModuleFormat;

/// Places in the header. Both formats count their orders at the same one.
const ORDER_COUNT: usize = 0x20;
const S3M_INSTRUMENT_COUNT: usize = 0x22;
const S3M_PATTERN_COUNT: usize = 0x24;
const S3M_ORDERS: usize = 0x60;
const IT_ORDERS: usize = 0xc0;

pub(super) fn prepare(format: ModuleFormat, bytes: &mut [u8]) {
    // What is cut off is left for xmrs to refuse.
    match format {
        ModuleFormat::S3m => keep_separators(bytes, S3M_ORDERS).and_then(|()| decode_s3m_breaks(bytes)),
        ModuleFormat::It => keep_separators(bytes, IT_ORDERS),
        ModuleFormat::Mod | ModuleFormat::Xm => None,
    };
}

/// A break names its row in decimal digits, except in IT.
pub(super) fn row_of_digits(parameter: u8) -> u8 {
    parameter / 16 * 10 + parameter % 16
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

/// xmrs takes each `+++` out of the list of orders, and so jumps to the wrong one. A missing pattern it skips.
fn keep_separators(bytes: &mut [u8], first: usize) -> Option<()> {
    const SEPARATOR: u8 = 254;
    const NO_SUCH_PATTERN: u8 = 253;
    let count = word(bytes, ORDER_COUNT)?;
    let orders = bytes.get_mut(first..first + count)?;
    orders.iter_mut().filter(|order| **order == SEPARATOR).for_each(|order| *order = NO_SUCH_PATTERN);
    Some(())
}

/// xmrs reads the break of an S3M as that of an IT.
fn decode_s3m_breaks(bytes: &mut [u8]) -> Option<()> {
    const PARAGRAPH: usize = 16;
    let pointers = S3M_ORDERS + word(bytes, ORDER_COUNT)? + 2 * word(bytes, S3M_INSTRUMENT_COUNT)?;
    let patterns = (0..word(bytes, S3M_PATTERN_COUNT)?).map_while(|index| word(bytes, pointers + 2 * index));
    for paragraph in patterns.filter(|&paragraph| paragraph > 0).collect::<BTreeSet<_>>() {
        decode_breaks_in(bytes.get_mut(paragraph * PARAGRAPH + 2..)?);
    }
    Some(())
}

/// Each cell starts with a byte that says what it holds, and each row ends with a 0.
fn decode_breaks_in(pattern: &mut [u8]) -> Option<()> {
    const ROWS: usize = 64;
    const HAS_NOTE: u8 = 0x20;
    const HAS_VOLUME: u8 = 0x40;
    const HAS_EFFECT: u8 = 0x80;
    const BREAK: u8 = 3;
    let mut at = 0;
    let mut rows = 0;
    while rows < ROWS {
        let contents = *pattern.get(at)?;
        let has = |part: u8| usize::from(contents & part != 0);
        rows += usize::from(contents == 0);
        at += 1 + 2 * has(HAS_NOTE) + has(HAS_VOLUME);
        if let [BREAK, row] = pattern.get_mut(at..at + 2 * has(HAS_EFFECT))? {
            *row = row_of_digits(*row);
        }
        at += 2 * has(HAS_EFFECT);
    }
    Some(())
}
